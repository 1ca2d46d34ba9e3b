#pragma once

#include <Eigen/SparseCore>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// The cotangent Laplacian, signed to be positive semidefinite: an edge's entry is -(cot a + cot b) / 2 and each row
/// sums to zero. A triangle with next to no area counts as a very thin one, so every entry is finite.
Eigen::SparseMatrix<double> cotangent_laplacian(const Surface& surface);

/// The mixed Voronoi area of each vertex (Meyer et al. 2003), the diagonal of the mass matrix. They sum to the area.
Eigen::VectorXd vertex_areas(const Surface& surface);

}  // namespace pegbar::geometry
