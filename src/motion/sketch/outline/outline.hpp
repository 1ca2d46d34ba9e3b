#pragma once

#include <optional>

#include "motion/sketch/outline/flesh.hpp"
#include "motion/sketch/outline/region.hpp"
#include "motion/sketch/solution.hpp"

namespace pegbar::motion::sketch {

/// Reads the ink as the outline of the whole body, of any size and anywhere. The bones follow the parts that stick out
/// of the region, unless the character's own flesh fills it closely.
std::optional<Solution> read_outline(const Armature& armature, const Flesh& flesh, const Ink& ink, const Region& rough,
                                     bool stretch);

/// Reads it as the outlines of limbs alone, on a body with the origin and scale of `placed`.
std::optional<Solution> read_limb_outlines(const Armature& armature, const Flesh& flesh, const Ink& ink,
                                           const Posture& placed, bool stretch);

}  // namespace pegbar::motion::sketch
