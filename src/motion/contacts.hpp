#pragma once

#include <vector>

#include "motion/take.hpp"

namespace pegbar::motion {

/// For each frame, how firmly a limb's end stands on the ground at y = `ground`: 1 when planted, easing to 0 in the
/// air. A foot that slides back under a walk in place counts as planted.
std::vector<float> footing(const Body& body, const Limb& limb, const Take& take, float ground);

/// Bends a limb in its own plane so that its end comes as near to `goal` as it can. The end keeps its turn. The bones
/// keep the lengths that they have in the stance.
void reach(const Body& body, const Limb& limb, const Vec3& goal, Stance& stance);

}  // namespace pegbar::motion
