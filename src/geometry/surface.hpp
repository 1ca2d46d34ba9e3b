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

/// Along the triangle's normal, and twice as long as its area.
inline Vec3 area_vector(const Surface& surface, const Triangle& corners) {
  const Vec3& first = surface.points[corners[0]];
  return (surface.points[corners[1]] - first).cross(surface.points[corners[2]] - first);
}

/// Halfedge 3 * t + k runs from corner k of triangle t to the next. For each, the one that runs back, or -1.
std::vector<int> twin_halfedges(const Surface& surface);

/// Twice the signed area of the triangle with these two sides.
inline float cross(const Vec2& a, const Vec2& b) {
  return a.x() * b.y() - a.y() * b.x();
}

/// How far along the segment, from 0 to 1, its nearest point to `point` is.
template <class Vector>
float nearest_share(const Vector& point, const Vector& start, const Vector& end) {
  const float squared_length = (end - start).squaredNorm();
  return squared_length > 0 ? std::clamp((point - start).dot(end - start) / squared_length, 0.0F, 1.0F) : 0.0F;
}

template <class Vector>
float distance_to_segment(const Vector& point, const Vector& start, const Vector& end) {
  return (start + nearest_share(point, start, end) * (end - start) - point).norm();
}

float area(const Surface& surface);

/// The volume that a closed surface holds; negative if it is inside out.
float volume(const Surface& surface);

Box3 bounds(const Surface& surface);

/// The surface must have a vertex.
int nearest_vertex(const Surface& surface, const Vec3& point);

/// Whether every edge is used exactly once in each direction.
bool is_closed(const Surface& surface);

/// Each vertex moved `distance` along its normal.
Surface swollen(Surface surface, float distance);

/// Adds `more` to `surface` as a piece of its own.
void append(Surface& surface, const Surface& more);

}  // namespace pegbar::geometry
