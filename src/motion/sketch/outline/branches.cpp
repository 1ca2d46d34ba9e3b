#include "motion/sketch/outline/branches.hpp"

#include <algorithm>
#include <limits>
#include <queue>

namespace pegbar::motion::sketch {
namespace {

/// A part sticks out if it ends farther from every way found so far than this many of its radii, and a little more.
constexpr float kBulge = 1.15F;
constexpr float kBump = 0.035F;
/// A body has five, and perhaps ears and a tail.
constexpr int kMostTips = 10;

}  // namespace

Branches::Branches(const Region& region, const Vec2& root)
    : region_(region), before_(region.inside.total(), kNone), lengths_(region.inside.total()) {
  const int width = region.grid.size.width;
  const cv::Rect page({0, 0}, region.grid.size);
  std::vector<float> costs(before_.size(), std::numeric_limits<float>::max());
  std::priority_queue<std::pair<float, int>> waiting;
  waiting.emplace(0, pixel_at(root));
  costs[pixel_at(root)] = 0;
  while (!waiting.empty()) {
    const auto [gain, pixel] = waiting.top();
    waiting.pop();
    if (-gain > costs[pixel]) continue;
    reached_.push_back(pixel);
    for (int around = 0; around < 9; ++around) {
      const cv::Point step(around % 3 - 1, around / 3 - 1);
      const cv::Point to = cv::Point(pixel % width, pixel / width) + step;
      if (!page.contains(to) || region.inside(to) == 0) continue;
      const int next = to.y * width + to.x;
      const auto length = static_cast<float>(cv::norm(step));
      const float cost = costs[pixel] + length / square(square(region.depth(to) / Grid::kPixel)) + 1e-5F;
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      before_[next] = pixel;
      lengths_[next] = lengths_[pixel] + length;
      waiting.emplace(-cost, next);
    }
  }
}

int Branches::pixel_at(const Vec2& point) const {
  const Vec2 pixel = region_.grid.to_pixels(point);
  const cv::Size& size = region_.grid.size;
  return std::clamp(cvFloor(pixel.y()), 0, size.height - 1) * size.width +
         std::clamp(cvFloor(pixel.x()), 0, size.width - 1);
}

Ball Branches::ball_at(int pixel) const {
  const cv::Point at(pixel % region_.grid.size.width, pixel / region_.grid.size.width);
  return {region_.grid.from_pixels(Vec2(at.x + 0.5, at.y + 0.5)), region_.depth(at)};
}

std::vector<Ball> Branches::way_to(const Vec2& end) const {
  std::vector<Ball> way;
  if (before_[pixel_at(end)] == kNone) return way;
  for (int pixel = pixel_at(end); pixel != kNone; pixel = before_[pixel]) way.push_back(ball_at(pixel));
  std::ranges::reverse(way);
  return way;
}

std::vector<Vec2> Branches::tips() const {
  std::vector<int> left(reached_.begin() + 1, reached_.end());
  std::vector<Vec2> tips;
  while (!left.empty() && count(tips) < kMostTips) {
    tips.push_back(ball_at(std::ranges::max(left, {}, [&](int pixel) { return lengths_[pixel]; })).at);
    const std::vector<Ball> way = way_to(tips.back());
    std::erase_if(left, [&](int pixel) {
      const Vec2 at = ball_at(pixel).at;
      return std::ranges::any_of(
          way, [&](const Ball& ball) { return (ball.at - at).squaredNorm() < square(kBulge * ball.radius + kBump); });
    });
  }
  return tips;
}

}  // namespace pegbar::motion::sketch
