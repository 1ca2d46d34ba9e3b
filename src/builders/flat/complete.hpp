#pragma once

#include <vector>

#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// Each part as an artist would have drawn it on a layer: whole where others hide it, and rounded past its joint.
/// Stacked in their order, they look like the figure. A part of which nothing shows is empty.
std::vector<Cel> complete_parts(const Cel& figure, const std::vector<FlatPart>& parts);

}  // namespace pegbar::builders
