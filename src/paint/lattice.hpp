#pragma once

#include "model/drawing.hpp"
#include "paint/point.hpp"

namespace pegbar::paint {

/// A grid over part of a drawing, which bends it smoothly and takes what is under each of its points exactly where that
/// point goes. It is a subdivision surface by the four-point rule (Dyn, Levin and Gregory 1987).
class Lattice {
 public:
  Lattice(const Bounds& box, cv::Size cells);
  /// `box` serves if the plan has none.
  Lattice(const LatticePlan& plan, const Bounds& box);

  [[nodiscard]] cv::Size cells() const { return {moves_.cols - 1, moves_.rows - 1}; }
  /// Where a point is before it is moved.
  [[nodiscard]] Point home(cv::Point point) const;
  void move(cv::Point point, Point by);

  /// Halves the cells, for finer work, and changes nothing.
  void subdivide();

  /// What gives the place to which each place goes. Beyond the box, the moves of its border go on.
  [[nodiscard]] std::function<Point(Point)> bending() const;

 private:
  Bounds box_;
  cv::Mat_<cv::Vec2f> moves_;
};

}  // namespace pegbar::paint
