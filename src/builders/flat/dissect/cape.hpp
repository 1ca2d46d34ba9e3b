#pragma once

#include <vector>

#include "builders/flat/dissect/level_views.hpp"
#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// In a front view, what hangs behind the legs in a colour that the chest lacks is a cape. Takes it from the trunk,
/// which is the first part, and adds it as the last.
void part_cape(const Cel& figure, std::vector<FlatPart>& parts);

/// The cells of another view that show a cape, in the rows that it has. `paints` is positive for each of its paints.
Mask cape_cells(const LevelView& view, const Eigen::VectorXf& paints, const cv::Range& rows);

}  // namespace pegbar::builders
