#pragma once

#include <cstddef>
#include <vector>

namespace pegbar::motion {

/// The normal equations of a least-squares problem in which no two unknowns more than `reach` apart meet.
/// Solving takes time in proportion to the size, which a general sparse solver only matches after a costly analysis.
class BandedSystem {
 public:
  BandedSystem(int size, int reach);

  /// The lower half of the symmetric matrix: `column` is from `row` - `reach` to `row`.
  double& at(int row, int column) { return band_[static_cast<std::size_t>(row) * reach_ + column + reach_]; }
  double& right(int row) { return right_[row]; }

  /// Adds `weight` × (Σ coefficients[i] × unknown[first + i] − `goal`)².
  void add_row(int first, const std::vector<double>& coefficients, double goal, double weight);

  /// The matrix must be positive definite. It is used up.
  std::vector<double> solve();

 private:
  int reach_;
  std::vector<double> band_;
  std::vector<double> right_;
};

}  // namespace pegbar::motion
