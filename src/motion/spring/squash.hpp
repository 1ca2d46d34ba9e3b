#pragma once

#include "motion/spring/bone_springs.hpp"

namespace pegbar::motion {

/// Squashes and stretches each springy bone by its spring, after Wu's "Cartoon Motion and Deformation of Skeletons".
/// `amount` multiplies every spring's give. What the body stands on keeps its path.
void squash(const Character& character, const Body& body, const std::vector<BoneSpring>& springs, float amount,
            Take& take);

/// The share of its length by which a spring moved, from the bounded stretch that squash made of it.
double strain_behind(double stretch);

}  // namespace pegbar::motion
