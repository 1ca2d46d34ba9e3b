#pragma once

#include <span>
#include <vector>

#include "model/character.hpp"

namespace pegbar::render {

/// For each triangle, the one across the side that starts at each corner, or kNone. Vertices at the same place count
/// as one, so a texture's seams are no edges.
std::vector<Triangle> neighbours_across_sides(const geometry::Surface& surface);

/// For each corner of each triangle, a number below three times the count of triangles. Corners at one place share
/// it unless a crease runs between them, and so may share a normal.
std::vector<Triangle> smooth_corners(const geometry::Surface& surface, std::span<const Triangle> neighbours);

}  // namespace pegbar::render
