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
/// `posed` are the shapes' surfaces in the figure's space.
BakedAtlas bake(const Figure& figure, const std::vector<PartShape>& shapes, const std::vector<geometry::Surface>& posed,
                const Ink& ink);

}  // namespace pegbar::builders
