#pragma once

#include <array>
#include <vector>

#include <Eigen/Core>

namespace pegbar::geometry {

/// One unknown's value in each of several problems that are solved side by side.
struct alignas(64) Batch {
  static constexpr int kSize = 32;  ///< Two of the widest vectors.
  std::array<float, kSize> values{};
};

/// Row r is entries[starts[r]] up to entries[starts[r + 1]].
struct SparseRows {
  struct Entry {
    int column;
    float value;
  };
  std::vector<int> starts = {0};
  std::vector<Entry> entries;
};

/// A symmetric matrix Q, as the factors of Q + diag(penalty) = L D Lᵀ.
struct PenalisedFactors {
  Eigen::VectorXf penalty;  ///< Positive. It sets how fast the solution is reached, and not what it is.
  Eigen::VectorXf diagonal;
  SparseRows lower;  ///< L and Lᵀ, without their unit diagonals.
  SparseRows upper;
};

/// Approaches the x in [0, 1] that minimises xᵀ Q x / 2 - xᵀ load, by ADMM (Boyd et al. 2011). Each step is one pass
/// down and up the factors, for the whole batch at once. Every SIMD target gives the same bits.
std::vector<Batch> solve_bounded(const PenalisedFactors& factors, const std::vector<Batch>& load, int steps);

}  // namespace pegbar::geometry
