#include "motion/lift/pose_tree.hpp"

#include <limits>

namespace pegbar::motion {

PoseTree::PoseTree(const Figure& figure, const std::vector<Pivot>& pivots, int frame)
    : pivots_(pivots), cells_(pivots.size()) {
  for (int index = 0; index < count(pivots); ++index) {
    const Pivot& pivot = pivots[index];
    Cell& cell = cells_[index];
    cell.options = options_of(figure, pivot, frame);
    cell.biases.resize(pivot.owns ? pivot.sticks.size() : 0);
    cell.from_above.setZero(count(cell.options));
    if (pivot.parent != kNone) cell.strains = strain_table(pivot.habit, cell.options, cells_[pivot.parent].options);
  }
  for (int index = count(pivots) - 1; index > 0; --index) send_up(index);
}

std::vector<Option> PoseTree::choose() const {
  std::vector<int> picks(cells_.size());
  std::vector<Option> chosen(cells_.size());
  for (int pivot = 0; pivot < count(cells_); ++pivot) {
    Eigen::ArrayXf costs = branch_costs(pivot);
    if (pivot > 0) costs += cells_[pivot].strains.col(picks[pivots_[pivot].parent]);
    costs.minCoeff(&picks[pivot]);
    chosen[pivot] = cells_[pivot].options[picks[pivot]];
  }
  return chosen;
}

float PoseTree::odds(int pivot, unsigned stick) const {
  const Cell& cell = cells_[pivot];
  const Eigen::ArrayXf costs = branch_costs(pivot) + cell.from_above;
  std::array<float, 2> best{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
  for (int option = 0; option < count(cell.options); ++option) {
    float& least = best[cell.options[option].toward >> stick & 1U];
    least = std::min(least, costs[option]);
  }
  return best[0] - best[1] - cell.biases[stick];
}

void PoseTree::send_down(int pivot) {
  Cell& cell = cells_[pivot];
  const int parent = pivots_[pivot].parent;
  const Eigen::ArrayXf costs = branch_costs(parent) + cells_[parent].from_above - cell.to_above;
  cell.from_above.setConstant(std::numeric_limits<float>::max());
  for (int above = 0; above < costs.size(); ++above) {
    cell.from_above = cell.from_above.min(cell.strains.col(above) + costs[above]);
  }
}

void PoseTree::send_up(int pivot) {
  Cell& cell = cells_[pivot];
  const Eigen::ArrayXf costs = branch_costs(pivot);
  cell.to_above.resize(cell.strains.cols());
  for (int above = 0; above < cell.to_above.size(); ++above) {
    cell.to_above[above] = (cell.strains.col(above) + costs).minCoeff();
  }
}

Eigen::ArrayXf PoseTree::branch_costs(int pivot) const {
  const Cell& cell = cells_[pivot];
  Eigen::ArrayXf costs(cell.options.size());
  for (int option = 0; option < count(cell.options); ++option) costs[option] = cell.options[option].cost;
  for (unsigned stick = 0; stick < cell.biases.size(); ++stick) {
    const std::array<float, 2> by_side{std::max(cell.biases[stick], 0.0F), std::max(-cell.biases[stick], 0.0F)};
    for (int option = 0; option < count(cell.options); ++option) {
      costs[option] += by_side[cell.options[option].toward >> stick & 1U];
    }
  }
  for (const int child : pivots_[pivot].children) costs += cells_[child].to_above;
  return costs;
}

}  // namespace pegbar::motion
