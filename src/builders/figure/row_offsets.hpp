#pragma once

#include <vector>

#include "core/math.hpp"

namespace pegbar::builders {

/// For each row of one drawing, how many rows away its like is in another; empty if they are level already. A column
/// of each matrix describes a row, with about 1 for a colour. Dynamic time warping, with the top and the bottom held.
/// Drawings made `on_guides` are moved only for a far better match.
std::vector<int> row_offsets(const Eigen::MatrixXf& fixed, const Eigen::MatrixXf& loose, bool on_guides);

}  // namespace pegbar::builders
