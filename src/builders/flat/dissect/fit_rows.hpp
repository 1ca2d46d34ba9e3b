#pragma once

#include <vector>

#include "image/image.hpp"

namespace pegbar::builders {

/// A stretch of one row, in cells.
struct RowSpan {
  float left = 0;
  float right = 0;

  [[nodiscard]] float middle() const { return (left + right) / 2; }
  [[nodiscard]] float half() const { return (right - left) / 2; }
};

/// What is expected of a part in one row.
struct RowGuess {
  RowSpan span;
  float unsure_half = 1;  ///< How much of its half-width is a guess, and may be scaled.
  float slack = 1;        ///< The natural logarithm of a scaling that costs 1.
  float wander = 1;       ///< The cells that its middle may move for a cost of 1.
};

/// What a picture says of a part, in the same rows.
struct RowEvidence {
  cv::Mat1f gains;   ///< For covering each cell.
  cv::Mat1f lefts;   ///< For beginning at each cell.
  cv::Mat1f rights;  ///< For ending with it.
};

struct RowFit {
  std::vector<RowSpan> spans;
  float merit = 0;  ///< The gains less the costs.
};

/// The spans, one a row, that gain most while they stay near the guesses and stray from them smoothly. Neither end
/// moves more than `reach` cells. Exact, by dynamic programming over both ends at once.
RowFit fit_rows(const std::vector<RowGuess>& guesses, const RowEvidence& evidence, int reach);

}  // namespace pegbar::builders
