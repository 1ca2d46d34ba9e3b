#include "motion/lift/banded.hpp"

#include <cmath>

#include "core/math.hpp"

namespace pegbar::motion {
namespace {

constexpr double kLeastPivot = 1e-12;  // Keeps rounding from making a square root imaginary.

double dot(const double* one, const double* other, int length) {
  using Run = Eigen::Map<const Eigen::VectorXd>;
  return Run(one, length).dot(Run(other, length));
}

}  // namespace

BandedSystem::BandedSystem(int size, int reach)
    : reach_(reach), band_(static_cast<std::size_t>(size) * (reach + 1)), right_(size) {}

void BandedSystem::add_row(int first, const std::vector<double>& coefficients, double goal, double weight) {
  for (int i = 0; i < count(coefficients); ++i) {
    right(first + i) += weight * coefficients[i] * goal;
    for (int j = 0; j <= i; ++j) at(first + i, first + j) += weight * coefficients[i] * coefficients[j];
  }
}

std::vector<double> BandedSystem::solve() {
  // Cholesky's factor takes the matrix's place, and the forward substitution keeps pace with it.
  std::vector<double> values = std::move(right_);
  for (int row = 0; row < count(values); ++row) {
    const int first = std::max(0, row - reach_);
    const double* line = &at(row, first);
    for (int above = first; above < row; ++above) {
      at(row, above) = (at(row, above) - dot(line, &at(above, first), above - first)) / at(above, above);
    }
    at(row, row) = std::sqrt(std::max(at(row, row) - dot(line, line, row - first), kLeastPivot));
    values[row] = (values[row] - dot(line, &values[first], row - first)) / at(row, row);
  }
  for (int row = count(values) - 1; row >= 0; --row) {
    values[row] /= at(row, row);
    for (int column = std::max(0, row - reach_); column < row; ++column) {
      values[column] -= at(row, column) * values[row];
    }
  }
  return values;
}

}  // namespace pegbar::motion
