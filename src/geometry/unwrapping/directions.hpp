#pragma once

#include <array>
#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry::unwrapping {

/// Directions are +x, -x, +y, -y, +z and -z, in that order.
inline constexpr int kDirections = 6;

inline float along(const Vec3& vector, int direction) {
  return direction % 2 == 0 ? vector[direction / 2] : -vector[direction / 2];
}

/// For each face, the faces across its three sides, or -1.
using FaceNeighbours = std::vector<std::array<int, 3>>;

/// For each face, a direction that sees it well, chosen so that faces with the same one form few, tidy patches.
std::vector<int> choose_directions(const Surface& surface, const FaceNeighbours& neighbours);

/// The connected groups among `faces` that have the same label.
std::vector<std::vector<int>> patches(const std::vector<int>& faces, const std::vector<int>& labels,
                                      const FaceNeighbours& neighbours);

}  // namespace pegbar::geometry::unwrapping
