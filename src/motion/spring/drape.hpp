#pragma once

#include <optional>

#include "motion/spring/curves.hpp"
#include "motion/spring/link.hpp"
#include "motion/spring/surroundings.hpp"

namespace pegbar::motion {

/// The way that a chain faces from the body, in the neutral stance. Nothing unless it is cloth that hangs on one side.
std::optional<Vec3> outer_side(const Body& body, const Link& first);

/// For each frame that is looked at, the rotation vector in the link's own axes that lifts its cloth clear of the body
/// and the floor. The body is always taken to be under the cloth, so a leg cannot pass through between two frames and
/// catch it from behind, and the cloth cannot turn inside out.
Curves lifts_for_cloth(const Body& body, const Surroundings& around, const Link& link, const Vec3& outward,
                       const Take& take);

}  // namespace pegbar::motion
