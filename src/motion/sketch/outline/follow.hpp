#pragma once

#include <optional>

#include "motion/sketch/outline/figure.hpp"
#include "motion/sketch/solution.hpp"

namespace pegbar::motion::sketch {

/// Gives an upright body's bones the directions of the figure's, flat to the page. An arm that is not seen hangs by
/// the trunk. Nothing if the body has no spine to speak of.
std::optional<Solution> follow_figure(const Armature& armature, const OutlinedFigure& figure, bool stretch);

}  // namespace pegbar::motion::sketch
