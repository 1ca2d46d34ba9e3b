#pragma once

#include "motion/take.hpp"

/// Room for a character that is stouter, longer in the arm or bigger in the head than the actor was.
namespace pegbar::motion {

/// Swings an arm away from the trunk, the thighs, the head and the ground, by at most `allowance` radians on average.
void make_arm_room(const Body& body, const Limb& arm, float allowance, Take& take);

/// Bends the wrist, and then the arm, until none of it is under the ground.
void keep_hand_up(const Body& body, const Limb& arm, Take& take);

/// Keeps all but the hands and what is loose out of the ground. As far as the body is `standing` on each frame, from 0
/// to 1, it stoops less; for the rest it is lifted.
void keep_body_up(const Body& body, const std::vector<float>& standing, Take& take);

}  // namespace pegbar::motion
