#include "image/middle_ways.hpp"

#include <algorithm>
#include <limits>
#include <queue>

namespace pegbar::image {

void stamp(Mask& mask, const Ball& ball, uchar value) {
  const Vec2 centre = ball.at - Vec2(0.5F, 0.5F);
  const int last = std::min(mask.rows - 1, cvFloor(centre.y() + ball.radius));
  for (int y = std::max(0, cvCeil(centre.y() - ball.radius)); y <= last; ++y) {
    const float half = std::sqrt(std::max(0.0F, square(ball.radius) - square(static_cast<float>(y) - centre.y())));
    const int from = std::max(0, cvCeil(centre.x() - half));
    const int to = std::min(mask.cols - 1, cvFloor(centre.x() + half));
    if (from <= to) std::fill(&mask(y, from), &mask(y, to) + 1, value);
  }
}

MiddleWays::MiddleWays(const cv::Mat1f& depth, const cv::Point& root, float broad)
    : depth_(depth), before_(depth.total(), -1), lengths_(depth.total()) {
  const int width = depth.cols;
  const cv::Rect page({0, 0}, depth.size());
  const float toll = 1 / square(square(broad));
  std::vector<float> costs(before_.size(), std::numeric_limits<float>::max());
  std::priority_queue<std::pair<float, int>> waiting;
  waiting.emplace(0, root.y * width + root.x);
  costs[waiting.top().second] = 0;
  while (!waiting.empty()) {
    const auto [gain, pixel] = waiting.top();
    waiting.pop();
    if (-gain > costs[pixel]) continue;
    reached_.push_back(pixel);
    const cv::Point from(pixel % width, pixel / width);
    for (int around = 0; around < 9; ++around) {
      const cv::Point to = from + cv::Point(around % 3 - 1, around / 3 - 1);
      if (!page.contains(to) || depth(to) <= 0) continue;
      const int next = to.y * width + to.x;
      const float length = around % 2 == 0 ? std::numbers::sqrt2_v<float> : 1;
      const float cost = costs[pixel] + length / square(square(depth(to))) + toll;
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      before_[next] = pixel;
      lengths_[next] = lengths_[pixel] + length;
      waiting.emplace(-cost, next);
    }
  }
}

Ball MiddleWays::ball_at(int pixel) const {
  const cv::Point at(pixel % depth_.cols, pixel / depth_.cols);
  return {Vec2(at.x + 0.5, at.y + 0.5), depth_(at)};
}

std::vector<int> MiddleWays::tips(float bulge, float bump, int most) const {
  std::vector<int> left(reached_.begin() + 1, reached_.end());
  std::vector<bool> walked(before_.size());
  Mask covered = Mask::zeros(depth_.size());
  std::vector<int> tips;
  while (!left.empty() && count(tips) < most) {
    tips.push_back(std::ranges::max(left, {}, [&](int pixel) { return lengths_[pixel]; }));
    for (int pixel = tips.back(); pixel >= 0 && !walked[pixel]; pixel = before_[pixel]) {
      walked[pixel] = true;
      const Ball ball = ball_at(pixel);
      stamp(covered, {ball.at, bulge * ball.radius + bump});
    }
    std::erase_if(left, [&](int pixel) { return covered(pixel) != 0; });
  }
  return tips;
}

}  // namespace pegbar::image
