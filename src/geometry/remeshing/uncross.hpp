#pragma once

#include "geometry/remeshing/draft.hpp"

namespace pegbar::geometry::remeshing {

/// A flat face sags from the curved original, and so can pass through the other side of a thin plate or a narrow gap.
/// Moves such faces until, where they crossed, each is on its own side. The draft has no gaps.
void uncross(Draft& draft);

}  // namespace pegbar::geometry::remeshing
