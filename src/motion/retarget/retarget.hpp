#pragma once

#include "model/hints.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// In degrees: how far on average an arm gives way to keep out of a body that is stouter than the actor's.
inline constexpr float kArmSpace = 8;

/// Plays one body's take on another, with its planted feet planted and on the target's ground.
/// Throws InputError if the two have nothing in common, or if `overrides` names a joint that is not there.
Take retarget(const Body& source, const Take& take, const Body& target, const JointMap& overrides = {},
              float arm_space = kArmSpace);

}  // namespace pegbar::motion
