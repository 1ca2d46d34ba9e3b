#pragma once

#include <vector>

#include "builders/options.hpp"
#include "builders/shape/forms.hpp"

namespace pegbar::builders {

/// A shape for each part, within the budget of triangles; empty for a cover or a decal that found nothing to lie on.
/// Sets the depth of the hinges that only one direction shows. Each swap becomes a further part, with the detail of
/// its own part and outside the budget. Throws InputError if the budget is too small.
std::vector<PartShape> shape_parts(Figure& figure, const BuildOptions& options);

/// The parts' surfaces in the figure's space.
std::vector<geometry::Surface> posed_surfaces(const Figure& figure, const std::vector<PartShape>& shapes);

}  // namespace pegbar::builders
