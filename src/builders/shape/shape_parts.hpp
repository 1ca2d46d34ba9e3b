#pragma once

#include <vector>

#include "builders/options.hpp"
#include "builders/shape/forms.hpp"

namespace pegbar::builders {

/// A shape for each part, within the budget of triangles; empty for a cover or a decal that found nothing to lie on.
/// Sets the depth of the hinges that only one direction shows. Throws InputError if the budget is too small.
std::vector<PartShape> shape_parts(Figure& figure, const BuildOptions& options);

/// A part's surface in the figure's space.
geometry::Surface posed_surface(const FigurePart& part, const geometry::Surface& surface);

}  // namespace pegbar::builders
