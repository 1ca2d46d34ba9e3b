#pragma once

#include "motion/take.hpp"

namespace pegbar::motion {

/// A row for each frame of a take. Each column is a curve of its own.
using Curves = Eigen::MatrixXd;

/// When the rows are. If they loop, the last is the first again, and so it is in all that is made from them here.
struct Beat {
  double rate = 24;
  bool loops = false;
};

Beat beat_of(const Take& take);

inline Vec3 vector_at(const Curves& curves, int frame) {
  return Eigen::Vector3d(curves(frame, 0), curves(frame, 1), curves(frame, 2)).cast<float>();
}

inline void set_vector(Curves& curves, int frame, const Vec3& vector) {
  for (int axis = 0; axis < 3; ++axis) curves(frame, axis) = vector[axis];
}

/// Where a point that rides on a joint is in each frame. `offset` is as in the neutral stance.
Curves path_of(const Take& take, int joint, const Vec3& offset = Vec3::Zero());

/// Blurred by a Gaussian whose deviation is `seconds`.
Curves smoothed(const Curves& curves, const Beat& beat, double seconds);

/// Smooth curves that go as far from zero as these do, and stay there for `seconds` before and after.
Curves enveloped(const Curves& curves, const Beat& beat, double seconds);

/// Of a path, with its jitter filtered out alike at any rate. A path that loops may end away from its start.
Curves velocity_of(const Curves& path, const Beat& beat);
Curves acceleration_of(const Curves& path, const Beat& beat);

}  // namespace pegbar::motion
