#pragma once

#include "builders/flat/dissect/level_views.hpp"

namespace pegbar::builders {

/// The cells of another view that show a cape, in the rows that it has. `paints` is positive for each of its paints.
Mask cape_cells(const LevelView& view, const Eigen::VectorXf& paints, const cv::Range& rows);

}  // namespace pegbar::builders
