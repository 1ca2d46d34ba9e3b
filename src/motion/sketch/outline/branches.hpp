#pragma once

#include <vector>

#include "image/middle_ways.hpp"
#include "motion/sketch/outline/region.hpp"

namespace pegbar::motion::sketch {

using image::Ball;

/// The middle ways of a region from one of its points, in the ink's units.
class Branches {
 public:
  /// The region must outlive it.
  Branches(const Region& region, const Vec2& root);

  /// From the root, a pixel at a step. Empty if there is no way.
  [[nodiscard]] std::vector<Ball> way_to(const Vec2& end) const;

  /// The ends of the parts that stick out, the farthest first.
  [[nodiscard]] std::vector<Vec2> tips() const;

 private:
  [[nodiscard]] Ball ball_at(int pixel) const;

  const Region& region_;
  image::MiddleWays ways_;
};

}  // namespace pegbar::motion::sketch
