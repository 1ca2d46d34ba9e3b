#pragma once

#include <vector>

#include "geometry/patches.hpp"

namespace pegbar::geometry::unwrapping {

/// Directions are +x, -x, +y, -y, +z and -z, in that order.
inline constexpr int kDirections = 6;

inline float along(const Vec3& vector, int direction) {
  return direction % 2 == 0 ? vector[direction / 2] : -vector[direction / 2];
}

/// For each face, a direction that sees it well, chosen so that faces with the same one form few, tidy patches.
std::vector<int> choose_directions(const Surface& surface, const FaceNeighbours& neighbours);

}  // namespace pegbar::geometry::unwrapping
