#pragma once

#include <vector>

#include "motion/lift/pivots.hpp"

namespace pegbar::motion {

/// One way in which a pivot may be turned, in the camera's space.
struct Option {
  Quat turn = Quat::Identity();
  unsigned toward = 0;  ///< A bit for each of the pivot's sticks: set if its far end is the nearer to the camera.
  float cost = 0;       ///< For fitting the sticks badly, and for defying gravity.
};

/// Each stick toward and away, at each of a ring of twists; but only the better ones where that makes too many.
std::vector<Option> options_of(const Figure& figure, const Pivot& pivot, int frame);

/// The strain of each pair of a pivot's option, by row, and its parent's, by column.
Eigen::ArrayXXf strain_table(const Habit& habit, const std::vector<Option>& own, const std::vector<Option>& parents);

}  // namespace pegbar::motion
