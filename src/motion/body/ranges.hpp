#pragma once

#include <vector>

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// How far a joint turns from its parent: bounds on the rotation vector of parent's turn⁻¹ × its own turn, in radians
/// about the neutral stance's axes.
struct Range {
  Vec3 least = Vec3::Zero();
  Vec3 most = Vec3::Zero();
  Vec3 usual = Vec3::Zero();  ///< Where it tends to be.
};

/// One for each joint, from human anatomy. Generous where the role is unknown; the hips are free.
std::vector<Range> joint_ranges(const Body& body);

}  // namespace pegbar::motion
