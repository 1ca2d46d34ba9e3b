#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "geometry/surface.hpp"

/// Finds in a built part the places that are marked on its drawings. Surfaces and points are in the figure's space.
namespace pegbar::builders {

/// The point that the marks show; in any direction that they leave open, it is where `guess` is.
Vec3 marked_point(const Figure& figure, const FigurePart& part, const Marks& marks, const Vec3& guess);

struct LineStation {
  Vec3 point;
  float distance = 0;  ///< Along the part.
};

/// The place inside the surface that the marks show. `distances` are the vertices' along the part.
LineStation marked_station(const Figure& figure, const FigurePart& part, const Marks& marks,
                           const geometry::Surface& surface, const std::vector<float>& distances);

}  // namespace pegbar::builders
