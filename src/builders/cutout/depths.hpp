#pragma once

#include "builders/figure/figure.hpp"
#include "core/progress.hpp"

namespace pegbar::builders {

/// Inflates a figure that has one view, for motion in the plane of that view. In profile each limb leans out from its
/// joint to lie beside the body, where it can swing past; and whatever is drawn over a part still shows in front of it.
Character build_in_depth(Figure figure, int triangles, const Progress& progress);

}  // namespace pegbar::builders
