#pragma once

#include <vector>

#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// Each part as an artist would have drawn it on a layer: whole where others hide it, and rounded past its joint.
/// Stacked in their order, they look like the figure. `extents` may give, by part, a mask of the figure's cel that is
/// known to be its whole shape; where that is missing or empty, the shape is inferred. A part with no shape is empty.
std::vector<Cel> complete_parts(const Cel& figure, const std::vector<FlatPart>& parts,
                                const std::vector<Mask>& extents = {});

}  // namespace pegbar::builders
