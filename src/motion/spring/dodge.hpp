#pragma once

#include "motion/spring/curves.hpp"
#include "motion/spring/link.hpp"

namespace pegbar::motion {

/// For each frame, a small rotation vector in the link's own axes that takes it out of the `solids` and the floor. It
/// may lie as deep in a solid as it was drawn.
Curves dodges(const Body& body, const std::vector<Flesh>& flesh, const std::vector<int>& solids, const Link& link,
              const Take& take, const std::vector<float>& floors);

}  // namespace pegbar::motion
