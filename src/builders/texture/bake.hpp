#pragma once

#include <vector>

#include "builders/shape/forms.hpp"
#include "geometry/atlas.hpp"

namespace pegbar::builders {

struct BakedAtlas {
  geometry::Atlas layout;  ///< A surface for each part.
  Image image;
};

/// Casts every view onto the shapes, into one picture at the art's own resolution.
BakedAtlas bake(const Figure& figure, const std::vector<PartShape>& shapes, const Ink& ink);

}  // namespace pegbar::builders
