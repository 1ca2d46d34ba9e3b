#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry::unwrapping {

/// A patch of a surface as it is seen along one of the six axes, where it neither turns away nor hides itself.
struct Chart {
  std::vector<int> faces;                  ///< Of the surface.
  int direction = 0;                       ///< For `project`.
  std::vector<std::array<int, 2>> border;  ///< Edges, as pairs of the surface's vertices.
};

/// x right and y down, in the surface's units.
Vec2 project(const Vec3& point, int direction);

/// Every face is in one chart. A face that has no area has a chart to itself.
std::vector<Chart> cut_into_charts(const Surface& surface);

}  // namespace pegbar::geometry::unwrapping
