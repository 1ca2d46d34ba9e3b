#pragma once

#include <vector>

#include "motion/sketch/outline/region.hpp"

namespace pegbar::motion::sketch {

/// A point of a region, with the radius of the largest ball that fits there.
struct Ball {
  Vec2 at = Vec2::Zero();
  float radius = 0;
};

/// The ways from one point of a region to all others, each of which keeps to the middle for as long as it can.
class Branches {
 public:
  /// The region must outlive it.
  Branches(const Region& region, const Vec2& root);

  /// From the root, a pixel at a step. Empty if there is no way.
  [[nodiscard]] std::vector<Ball> way_to(const Vec2& end) const;

  /// The ends of the parts that stick out, the farthest first.
  [[nodiscard]] std::vector<Vec2> tips() const;

 private:
  [[nodiscard]] int pixel_at(const Vec2& point) const;
  [[nodiscard]] Ball ball_at(int pixel) const;

  const Region& region_;
  std::vector<int> before_;     ///< For each pixel, the one before it on its way.
  std::vector<float> lengths_;  ///< Of each pixel's way.
  std::vector<int> reached_;
};

}  // namespace pegbar::motion::sketch
