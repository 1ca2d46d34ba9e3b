#pragma once

#include <vector>

#include "builders/shape/silhouette.hpp"
#include "geometry/volume.hpp"

namespace pegbar::builders {

/// One silhouette sampled on a volume's grid: a row for each level slice, and a column for each line of sight.
struct Profiles {
  Profiles(const Silhouette& silhouette, const geometry::Volume& volume);

  cv::Mat1f distance;          ///< Cells inside the outline.
  cv::Mat1f fullness;          ///< The inflation, squared, and scaled to peak at 1 in each row; 0 outside.
  cv::Mat1f across;            ///< From -1 to 1 over each run of a row that is inside.
  std::vector<float> columns;  ///< The line of sight through each cell of a slice.

  /// A row's value at one cell of its slice.
  [[nodiscard]] float at(const float* row, int cell) const {
    const auto column = static_cast<int>(columns[cell]);
    return row[column] + (columns[cell] - static_cast<float>(column)) * (row[column + 1] - row[column]);
  }
};

/// A row that is flat-topped in one view is a limb lying level. Flat-topped in both, it is a disc such as a hat's brim,
/// not a square slab: so what both have over an ellipse's profile is taken from both. Likewise thin wings on all four
/// sides are a ring, not a cross.
void round_off(Profiles& one, Profiles& other);

/// A bump on one edge only, such as a nose or an ear, is kept from running round the part as a ridge. A bump on all
/// four edges is a belt or a cuff, and does run round.
void localise_bumps(Profiles& one, Profiles& other);

/// Leaves spikes and fingers enough thickness that the grid does not lose them.
void thicken_slivers(Profiles& profiles);

}  // namespace pegbar::builders
