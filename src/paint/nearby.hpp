#pragma once

#include <vector>

#include "paint/point.hpp"

namespace pegbar::paint {

/// Finds points by where they are.
class Nearby {
 public:
  /// Queries are quickest when they reach about as far as `cell`.
  Nearby(std::vector<Point> points, float cell) : points_(std::move(points)) {
    constexpr float kMostCells = 512;
    for (const Point point : points_) bounds_.extend(point);
    cell_ = std::max({cell, bounds_.diagonal() / kMostCells, 1e-3F});
    if (points_.empty()) return;
    columns_ = column_of(bounds_.high.real()) + 1;
    firsts_.assign(static_cast<std::size_t>(columns_) * (row_of(bounds_.high.imag()) + 1), -1);
    nexts_.resize(points_.size());
    for (int k = 0; k < count(points_); ++k) {
      nexts_[k] = std::exchange(firsts_[row_of(points_[k].imag()) * columns_ + column_of(points_[k].real())], k);
    }
  }

  /// Calls `visit` with the number of each that is within `reach`, and its distance.
  template <class Visit>
  void visit(Point place, float reach, const Visit& visit) const {
    if (points_.empty()) return;
    for (int row = row_of(place.imag() - reach); row <= row_of(place.imag() + reach); ++row) {
      for (int column = column_of(place.real() - reach); column <= column_of(place.real() + reach); ++column) {
        for (int k = firsts_[row * columns_ + column]; k >= 0; k = nexts_[k]) {
          if (squared(points_[k] - place) <= square(reach)) visit(k, length(points_[k] - place));
        }
      }
    }
  }

 private:
  [[nodiscard]] int cell_of(float place, float low, float high) const {
    return static_cast<int>((std::min(std::max(low, place), high) - low) / cell_);
  }
  [[nodiscard]] int column_of(float x) const { return cell_of(x, bounds_.low.real(), bounds_.high.real()); }
  [[nodiscard]] int row_of(float y) const { return cell_of(y, bounds_.low.imag(), bounds_.high.imag()); }

  std::vector<Point> points_;
  Bounds bounds_;
  float cell_ = 1;
  int columns_ = 0;
  std::vector<int> firsts_;
  std::vector<int> nexts_;
};

}  // namespace pegbar::paint
