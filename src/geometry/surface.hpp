#pragma once

#include <vector>

#include "core/math.hpp"

namespace pegbar::geometry {

/// Triangles that share their vertices.
struct Surface {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
};

/// Unit normals, weighted by area. +Z at a vertex that has no area around it.
std::vector<Vec3> vertex_normals(const Surface& surface);

/// For each vertex, the vertices that share an edge with it, in rising order.
std::vector<std::vector<int>> vertex_neighbours(const Surface& surface);

float area(const Surface& surface);

/// The volume that a closed surface holds; negative if it is inside out.
float volume(const Surface& surface);

Box3 bounds(const Surface& surface);

/// Whether every edge is used exactly once in each direction.
bool is_closed(const Surface& surface);

/// Adds `more` to `surface` as a piece of its own.
void append(Surface& surface, const Surface& more);

}  // namespace pegbar::geometry
