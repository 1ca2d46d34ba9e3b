#pragma once

#include <vector>

#include "geometry/halfedge_mesh.hpp"

namespace pegbar::geometry::remeshing {

/// At each vertex, how long edges should be for about `triangles` equilateral triangles to cover the mesh with an
/// even error. The lengths change gradually. The mesh has some area and no gaps.
std::vector<float> edge_lengths(const HalfedgeMesh& mesh, int triangles);

}  // namespace pegbar::geometry::remeshing
