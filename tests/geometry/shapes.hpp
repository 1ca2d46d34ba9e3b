#pragma once

#include <functional>

#include "geometry/isosurface.hpp"
#include "geometry/triangulate.hpp"

namespace pegbar::geometry::shapes {

/// The surface of a solid that lies within `reach` of the origin along each axis. `depth` is positive inside it.
Surface solid(const std::function<float(const Vec3&)>& depth, const Vec3& reach, float cell);

Surface ball(float radius, float cell);

/// Around the z axis.
Surface torus(float ring, float tube, float cell);

/// The surface of a small grid of random values, with many pieces, handles and ambiguous cells.
Surface noise(unsigned seed, int side);

Outline circle(const Vec2& centre, float radius);

Outline rectangle(const Vec2& low, const Vec2& high);

/// Closed, with a single fan of triangles around each vertex.
bool is_manifold(const Surface& surface);

/// Of a closed surface: 2 for each piece, less 2 for each handle.
int euler_characteristic(const Surface& surface);

/// For each triangle, in degrees.
std::vector<float> smallest_angles(const Surface& surface);

}  // namespace pegbar::geometry::shapes
