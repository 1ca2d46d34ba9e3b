#pragma once

#include <vector>

#include "motion/lift/options.hpp"

namespace pegbar::motion {

/// Every pose that fits one frame's picture, as options for each pivot. The skeleton is a tree, so the cheapest pose
/// with a given option is found exactly, by passing costs from pivot to pivot.
///
/// A stick is named by its pivot and its place there. Its odds are how much more it costs to point away than toward.
class PoseTree {
 public:
  PoseTree(const Figure& figure, const std::vector<Pivot>& pivots, int frame);

  /// Of the cheapest pose.
  [[nodiscard]] float least_cost() const { return branch_costs(0).minCoeff(); }

  /// The cheapest pose: an option for each pivot.
  [[nodiscard]] std::vector<Option> choose() const;

  /// What the frame says of a stick, apart from its own bias. Costs must have been sent down to its pivot.
  [[nodiscard]] float odds(int pivot, unsigned stick) const;

  /// Odds that are added to a stick's from outside the frame.
  float& bias(int pivot, unsigned stick) { return cells_[pivot].biases[stick]; }

  /// Tells a pivot what its options cost the rest of the body.
  void send_down(int pivot);

  /// Tells a pivot's parent what its options cost this branch.
  void send_up(int pivot);

 private:
  struct Cell {
    std::vector<Option> options;
    std::vector<float> biases;
    Eigen::ArrayXXf strains;
    Eigen::ArrayXf from_above;  ///< For each option.
    Eigen::ArrayXf to_above;    ///< For each of the parent's.
  };

  [[nodiscard]] Eigen::ArrayXf branch_costs(int pivot) const;

  const std::vector<Pivot>& pivots_;
  std::vector<Cell> cells_;
};

}  // namespace pegbar::motion
