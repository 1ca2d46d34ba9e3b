#pragma once

#include <array>
#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// For each face, the faces across its three sides, or -1.
using FaceNeighbours = std::vector<std::array<int, 3>>;

/// A face that has no area is nobody's neighbour.
FaceNeighbours face_neighbours(const Surface& surface);

/// The connected groups of faces that have the same label, among those that hold one of `seeds`.
std::vector<std::vector<int>> patches(const std::vector<int>& labels, const FaceNeighbours& neighbours,
                                      const std::vector<int>& seeds);

/// The same for all the faces.
std::vector<std::vector<int>> patches(const std::vector<int>& labels, const FaceNeighbours& neighbours);

float area(const Surface& surface, const std::vector<int>& faces);

}  // namespace pegbar::geometry
