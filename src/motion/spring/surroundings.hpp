#pragma once

#include <vector>

#include "motion/spring/chains.hpp"
#include "motion/spring/flesh.hpp"

namespace pegbar::motion {

/// A bone's flesh as the space behind planes that face every way. Points are as in Flesh.
class Solid {
 public:
  Solid(const Body& body, int joint, const Flesh& flesh);

  struct Exit {
    Vec3 normal = Vec3::Zero();
    float distance = 0;  ///< 0 from outside.
  };

  /// The shortest way out from a point.
  [[nodiscard]] Exit way_out(const Vec3& point) const;

  /// False only if it is farther than that from a point in the world.
  [[nodiscard]] bool may_be_within(float distance, const Vec3& point, const Stance& stance) const;

  [[nodiscard]] int joint() const { return joint_; }
  /// A few points on its surface, its corners among them.
  [[nodiscard]] const std::vector<Vec3>& outline() const { return outline_; }

 private:
  static constexpr int kFaces = 48;

  int joint_;
  std::vector<Vec3> outline_;
  Box3 box_;
  Eigen::Matrix<float, kFaces, 3> normals_;
  Eigen::Matrix<float, kFaces, 1> distances_;
};

/// The arm that a joint is part of, or null.
const Limb* arm_of(const Body& body, int joint);

/// What loose things keep clear of.
struct Surroundings {
  std::vector<Solid> solids;
  std::vector<float> floors;  ///< The y, for each frame that is looked at.
  std::vector<int> frames;    ///< Those worth looking at: a clash is eased over far longer than a frame of capture.
};

Surroundings surroundings_of(const Body& body, const std::vector<Flesh>& flesh, const std::vector<LooseChain>& chains,
                             const Take& take);

}  // namespace pegbar::motion
