#pragma once

#include <functional>
#include <vector>

#include "builders/shape/silhouette.hpp"
#include "geometry/surface.hpp"

namespace pegbar::builders {

/// Draws a surface's rims out to every outline and presses in what passes one, smoothly. It mends what the grid and the
/// triangles rounded away, and moves nothing farther than a few edges. Vertices that are `exempt` may stay outside.
void fit_outlines(geometry::Surface& surface, const std::vector<Silhouette>& silhouettes,
                  const std::function<bool(const Vec3&)>& exempt);

/// Takes out ripples of a few edges' length without shrinking the shape (Taubin 1995).
void fair(geometry::Surface& surface, int rounds);

}  // namespace pegbar::builders
