#pragma once

#include <vector>

#include "core/progress.hpp"
#include "motion/lift/figure.hpp"

namespace pegbar::motion {

/// Settles each stick's toward-or-away over the whole clip, and gives rough turns that go with it.
Turns search_turns(const Figure& figure, const Progress& progress);

/// The strain of the easiest pose that fits the picture, on average over a few frames.
float least_strain(const Figure& figure);

}  // namespace pegbar::motion
