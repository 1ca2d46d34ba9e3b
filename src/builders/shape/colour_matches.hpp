#pragma once

#include <vector>

#include "builders/shape/silhouette.hpp"
#include "geometry/surface.hpp"

namespace pegbar::builders {

/// A point in space where two drawings show the same change of colour.
struct ColourMatch {
  Vec3 point;
  float offset = 0;  ///< Out from the surface so far; negative in a hollow.
};

/// Matches the colour edges of neighbouring drawings row by row. `girth` scales how far from `surface` a match may be.
std::vector<ColourMatch> match_colours(const std::vector<PartDrawing>& drawings, const geometry::Surface& surface,
                                       const std::vector<Silhouette>& silhouettes, float girth);

}  // namespace pegbar::builders
