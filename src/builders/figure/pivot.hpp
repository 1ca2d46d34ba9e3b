#pragma once

#include <optional>

#include "builders/figure/stencil.hpp"

namespace pegbar::builders {

/// Where a part meets its parent in one view.
struct Pivot {
  Sighting sighting;
  float radius = 0;         ///< Half the width of the contact.
  Vec2 tip = Vec2::Zero();  ///< The part's far end.
};

/// The hinted joint, or else the middle of the overlap; of a long overlap, the end that the part hangs from.
/// Nothing if the view lacks either part.
std::optional<Pivot> pivot_in(const Figure& figure, const Stencils& stencils, int part, int view);

/// The hinge that best fits a part's pivots in all the views.
Hinge hinge_of(const Figure& figure, const Stencils& stencils, int part);

}  // namespace pegbar::builders
