#pragma once

#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::image {

/// A point of a shape, with the radius of the largest ball that fits there.
struct Ball {
  Vec2 at = Vec2::Zero();
  float radius = 0;
};

/// Sets the pixels whose centres lie in the ball.
void stamp(Mask& mask, const Ball& ball, uchar value = 255);

/// The ways from one pixel of a shape to all others, each of which keeps to the middle for as long as it can. A pixel
/// goes by its place in reading order.
class MiddleWays {
 public:
  /// `depth` is how far inside the shape each pixel lies. Where it is over about `broad`, ways run straight.
  MiddleWays(const cv::Mat1f& depth, const cv::Point& root, float broad);

  /// Each after the one before it on its way.
  [[nodiscard]] const std::vector<int>& reached() const { return reached_; }

  /// Negative for the root, and for a pixel that no way reaches.
  [[nodiscard]] int before(int pixel) const { return before_[pixel]; }

  [[nodiscard]] Ball ball_at(int pixel) const;

  /// The ends of the parts that stick out, the farthest first. Each lies farther from the ways to those before it than
  /// `bulge` times their radius and `bump` pixels more.
  [[nodiscard]] std::vector<int> tips(float bulge, float bump, int most) const;

 private:
  cv::Mat1f depth_;
  std::vector<int> before_;
  std::vector<float> lengths_;
  std::vector<int> reached_;
};

}  // namespace pegbar::image
