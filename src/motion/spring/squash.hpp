#pragma once

#include "motion/spring/bone_springs.hpp"

namespace pegbar::motion {

/// Squashes and stretches each springy bone by its spring, after Wu's "Cartoon Motion and Deformation of Skeletons".
/// `amount` multiplies every spring's give. What the body stands on keeps its path.
void squash(const Body& body, const std::vector<BoneSpring>& springs, float amount, Take& take);

}  // namespace pegbar::motion
