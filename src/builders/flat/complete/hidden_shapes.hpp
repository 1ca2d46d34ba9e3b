#pragma once

#include <vector>

#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// Where a part goes on beyond what shows of it.
struct HiddenShape {
  Mask covered;  ///< Behind nearer parts, or deep inside its parent.
  Mask joined;   ///< Round its own joint and its limbs', where it and its neighbour are one surface.
};

/// The parts' lines must be in the pixels of their masks.
std::vector<HiddenShape> hidden_shapes(const std::vector<FlatPart>& parts);

}  // namespace pegbar::builders
