#pragma once

#include <vector>

#include "motion/lift/figure.hpp"
#include "motion/lift/habit.hpp"

namespace pegbar::motion {

/// A joint whose turn the picture narrows down to a few options.
struct Pivot {
  int joint = kNone;
  int parent = kNone;  ///< Among the pivots.
  std::vector<int> children;
  std::vector<int> sticks;  ///< Among the figure's, the longest first. Only the hips may have none.
  bool owns = true;         ///< False for a joint with no bone of its own, which goes by its children's sticks.
  Habit habit;              ///< From the parent pivot.
};

/// The hips, and then each pivot after its parent.
std::vector<Pivot> find_pivots(const Figure& figure);

}  // namespace pegbar::motion
