#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// Bounded biharmonic weights (Jacobson et al. 2011; Barbieri eqs. 3.27 to 3.31): a row for each vertex and a column
/// for each handle, within [0, 1], each row summing to 1. The mesh may be flat or curved, open or closed.
/// `handles` are distinct vertices. Rows are zero on a piece of the mesh that has no handle.
Eigen::MatrixXf bounded_biharmonic_weights(const Surface& surface, const std::vector<int>& handles);

}  // namespace pegbar::geometry
