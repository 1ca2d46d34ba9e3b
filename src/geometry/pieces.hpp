#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// The chosen triangles with only the vertices that they use.
Surface excerpt(const Surface& surface, const std::vector<bool>& chosen);

/// The side of an equilateral triangle with the mean area of the surface's. It must have a triangle.
float mean_edge(const Surface& surface);

/// For each vertex, the number of the connected piece that it is in, counting from 0.
std::vector<int> piece_numbers(const Surface& surface);

/// Moves apart, by about `distance`, any vertices that are at one place. Programs that weld by position would join
/// them, and the surface would no longer be a manifold.
void part_coincident(Surface& surface, float distance);

/// A closed surface without its cavities, or any piece of less than `share` of the largest one's volume.
Surface without_crumbs(const Surface& surface, float share);

}  // namespace pegbar::geometry
