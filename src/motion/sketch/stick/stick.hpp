#pragma once

#include <optional>

#include "motion/sketch/ink.hpp"
#include "motion/sketch/solution.hpp"

namespace pegbar::motion::sketch {

/// Reads the ink as a stick figure with a spine, of any size and anywhere. Nothing if no line could be one.
std::optional<Solution> read_stick_figure(const Armature& armature, const Ink& ink, const std::optional<Ring>& head,
                                          bool stretch);

/// Reads it as limbs alone, on a body with the origin and scale of `placed`. Nothing if no line starts at one.
std::optional<Solution> read_stick_limbs(const Armature& armature, const Ink& ink, const Posture& placed, bool stretch);

/// Reads it as one sweeping line from the head to a foot, which the spine and a leg follow. Nothing if its longest
/// line is not that.
std::optional<Solution> read_line_of_action(const Armature& armature, const Ink& ink, const std::optional<Ring>& head);

}  // namespace pegbar::motion::sketch
