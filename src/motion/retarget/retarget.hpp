#pragma once

#include "model/hints.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// Plays one body's take on another, with its planted feet planted and on the target's ground.
/// Throws InputError if the two have nothing in common, or if `overrides` names a joint that is not there.
Take retarget(const Body& source, const Take& take, const Body& target, const JointMap& overrides = {});

}  // namespace pegbar::motion
