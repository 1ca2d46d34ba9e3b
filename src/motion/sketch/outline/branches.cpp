#include "motion/sketch/outline/branches.hpp"

#include <algorithm>

#include "core/lists.hpp"

namespace pegbar::motion::sketch {
namespace {

/// A part sticks out if it ends farther from every way found so far than this many of its radii, and a little more.
constexpr float kBulge = 1.15F;
constexpr float kBump = 0.035F;
/// A body has five, and perhaps ears and a tail.
constexpr int kMostTips = 10;
/// In pixels. The middle of a part that is deeper than this says little of its direction.
constexpr float kBroad = 17.783F;

cv::Point pixel_at(const Grid& grid, const Vec2& point) {
  const Vec2 pixel = grid.to_pixels(point);
  return {std::clamp(cvFloor(pixel.x()), 0, grid.size.width - 1),
          std::clamp(cvFloor(pixel.y()), 0, grid.size.height - 1)};
}

}  // namespace

Branches::Branches(const Region& region, const Vec2& root)
    : region_(region), ways_(region.depth / Grid::kPixel, pixel_at(region.grid, root), kBroad) {}

Ball Branches::ball_at(int pixel) const {
  return {region_.grid.from_pixels(ways_.ball_at(pixel).at), region_.depth(pixel)};
}

std::vector<Ball> Branches::way_to(const Vec2& end) const {
  const cv::Point at = pixel_at(region_.grid, end);
  const int last = at.y * region_.grid.size.width + at.x;
  std::vector<Ball> way;
  if (ways_.before(last) < 0) return way;
  for (int pixel = last; pixel >= 0; pixel = ways_.before(pixel)) way.push_back(ball_at(pixel));
  std::ranges::reverse(way);
  return way;
}

std::vector<Vec2> Branches::tips() const {
  const std::vector<int> tips = ways_.tips(kBulge, kBump / Grid::kPixel, kMostTips);
  return mapped(tips, [&](int pixel) { return ball_at(pixel).at; });
}

}  // namespace pegbar::motion::sketch
