#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "geometry/surface.hpp"

namespace pegbar::builders {

/// Moves a part that only one direction shows along that direction, and its hinge with it: it stays in touch with
/// its parent, and lies before or behind each of the `placed` bodies as the layers say. `placed` is by part, in the
/// figure's space, and empty for parts that are still to come.
void place_by_layers(Figure& figure, int part, geometry::Surface& surface,
                     const std::vector<geometry::Surface>& placed);

/// Lifts cloth off the body that wears it, wherever that would show through.
void keep_clear(const Figure& figure, const FigurePart& cloth, geometry::Surface& surface,
                const geometry::Surface& wearer);

/// The move that would bring a part into its parent, if they are drawn touching and were built apart.
std::optional<Vec3> gap_to_parent(const FigurePart& part, const geometry::Surface& surface,
                                  const geometry::Surface& parent);

}  // namespace pegbar::builders
