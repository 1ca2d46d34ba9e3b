#pragma once

#include <cmath>

#include "motion/spring/curves.hpp"

namespace pegbar::motion {

/// A mass on a damped spring. Both numbers are positive.
struct Spring {
  double frequency = 1;  ///< Undamped, in radians a second: √(k / m).
  double damping = 1;    ///< As a share of critical damping: b / 2√(k m).
};

/// Where the mass is, when `rest` says where it would settle under the force of each frame. Exact for a force that runs
/// straight from frame to frame, and so stable at any rate. It starts settled under the first few frames, or in a loop
/// as it ends.
Curves respond(const Spring& spring, const Curves& rest, const Beat& beat);

/// The mass's two motions under no force: let go from 1, and struck at 0.
Curves free_motions(const Spring& spring, int frames, double rate);

/// The value while it is small, bending smoothly to stay within ±`limit`.
inline double softly_bounded(double value, double limit) {
  return limit * std::tanh(value / limit);
}

/// The vector, with its length softly bounded.
inline Vec3 softly_bounded(const Vec3& vector, float limit) {
  const float length = vector.norm();
  return length > 0 ? Vec3(vector * static_cast<float>(softly_bounded(length, limit) / length)) : vector;
}

}  // namespace pegbar::motion
