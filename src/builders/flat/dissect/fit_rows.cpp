#include "builders/flat/dissect/fit_rows.hpp"

#include <numeric>

#include "core/math.hpp"

namespace pegbar::builders {
namespace {

constexpr float kStepCost = 0.45F;  // For each cell that an end strays from one row to the next; an edge gains 2.
constexpr float kBarred = 1e4F;

/// Rises as a square at first and then slowly, since a guess is sometimes far out: a thin leg has a long foot.
float surprise(float deviation) {
  return 2 * std::log1p(square(deviation) / 2);
}

/// A row for each shift of the left end, and a column for each shift of the right.
using ShiftCosts = Eigen::ArrayXXf;

ShiftCosts costs_of(const RowGuess& guess, const RowEvidence& evidence, int row, int reach) {
  const int columns = evidence.gains.cols;
  std::vector<float> before(columns + 1, 0);
  std::partial_sum(evidence.gains[row], evidence.gains[row] + columns, before.begin() + 1);
  const int size = 2 * reach + 1;
  const int left = cvRound(guess.span.left);
  const int right = std::max(cvRound(guess.span.right), left + 1);
  Eigen::ArrayXf lefts(size);
  Eigen::ArrayXf rights(size);
  for (int k = 0; k < size; ++k) {
    const int first = std::clamp(left + k - reach, 0, columns - 1);
    const int end = std::clamp(right + k - reach, 1, columns);
    lefts[k] = before[first] - evidence.lefts(row, first) + static_cast<float>(std::abs(left + k - reach - first));
    rights[k] = -before[end] - evidence.rights(row, end - 1) + static_cast<float>(std::abs(right + k - reach - end));
  }
  Eigen::ArrayXf narrowing(2 * size - 1);
  Eigen::ArrayXf moving(2 * size - 1);
  for (int k = 0; k < 2 * size - 1; ++k) {
    const float change = static_cast<float>(k - 2 * reach) / 2;
    const bool possible = change < guess.unsure_half && k - 2 * reach < right - left;
    narrowing[k] = possible ? surprise(std::log1p(-change / guess.unsure_half) / guess.slack) : kBarred;
    moving[k] = surprise(change / guess.wander);
  }
  ShiftCosts costs(size, size);
  for (int k = 0; k < size; ++k)
    costs.col(k) = lefts + rights[k] + narrowing.segment(size - 1 - k, size) + moving.segment(k, size);
  return costs;
}

/// The least cost of reaching each pair of ends from the row before.
ShiftCosts stepped(ShiftCosts costs) {
  const int size = static_cast<int>(costs.cols());
  for (int end = 0; end < 2; ++end) {
    for (int k = 1; k < size; ++k) costs.col(k) = costs.col(k).min(costs.col(k - 1) + kStepCost);
    for (int k = size - 2; k >= 0; --k) costs.col(k) = costs.col(k).min(costs.col(k + 1) + kStepCost);
    costs.transposeInPlace();
  }
  return costs;
}

}  // namespace

RowFit fit_rows(const std::vector<RowGuess>& guesses, const RowEvidence& evidence, int reach) {
  std::vector<ShiftCosts> totals(guesses.size());
  for (int row = 0; row < count(guesses); ++row) {
    totals[row] = costs_of(guesses[row], evidence, row, reach);
    if (row > 0) totals[row] += stepped(totals[row - 1]);
  }
  const int size = 2 * reach + 1;
  const Eigen::ArrayXf places = Eigen::ArrayXf::LinSpaced(size, 0, static_cast<float>(size - 1));
  RowFit fit{std::vector<RowSpan>(guesses.size()), -totals.back().minCoeff()};
  int left = 0;
  int right = 0;
  for (int row = count(guesses) - 1; row >= 0; --row) {
    ShiftCosts& costs = totals[row];
    if (row + 1 < count(guesses)) {
      costs.colwise() += (kStepCost * (places - static_cast<float>(left)).abs()).eval();
      costs.rowwise() += (kStepCost * (places - static_cast<float>(right)).abs()).transpose().eval();
    }
    costs.colwise().minCoeff().minCoeff(&right);
    costs.col(right).minCoeff(&left);
    const float first = std::round(guesses[row].span.left);
    const float end = std::max(std::round(guesses[row].span.right), first + 1);
    fit.spans[row] = {first + static_cast<float>(left - reach), end + static_cast<float>(right - reach)};
  }
  return fit;
}

}  // namespace pegbar::builders
