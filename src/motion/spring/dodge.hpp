#pragma once

#include "motion/spring/curves.hpp"
#include "motion/spring/link.hpp"
#include "motion/spring/surroundings.hpp"

namespace pegbar::motion {

/// For each frame that is looked at, a small rotation vector in the link's own axes that takes it out of its
/// surroundings. It may lie as deep in a solid as it was drawn.
Curves dodges(const Body& body, const Surroundings& around, const Link& link, const Take& take);

}  // namespace pegbar::motion
