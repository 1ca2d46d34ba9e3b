#pragma once

#include "core/progress.hpp"
#include "motion/lift/footfalls.hpp"

namespace pegbar::motion {

/// Moves rough turns to the nearest that best fit the points, keep to the joints' habits, change smoothly and
/// leave planted feet where they are. Only the steering joints are changed.
void refine_turns(const Figure& figure, const Footfalls& footfalls, Turns& turns, const Progress& progress);

}  // namespace pegbar::motion
