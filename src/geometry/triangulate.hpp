#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// A closed polygon, in either direction, without its first point repeated.
using Outline = std::vector<Vec2>;

/// Fills what lies inside an odd number of outlines with well-shaped triangles about `edge` long, at z = 0 and
/// facing +Z. Outlines may touch or cross. Empty if they enclose nothing.
/// Corners are kept, and wiggles much smaller than `edge`, such as the steps of pixels, are smoothed away.
Surface triangulate(const std::vector<Outline>& outlines, float edge);

}  // namespace pegbar::geometry
