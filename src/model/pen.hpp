#pragma once

#include <span>
#include <vector>

#include "core/math.hpp"

namespace pegbar {

struct PenSample {
  Vec2 at = Vec2::Zero();
  float pressure = 1;  ///< 0 to 1.
  float tilt = 0;      ///< Degrees from upright.
  float time = 0;      ///< Seconds.
};

/// Cubic Bézier curves end to end, and what the pen did along them.
struct PenPath {
  std::vector<Vec2> points;  ///< A first point, then two handles and an end for each curve.
  bool closed = false;       ///< It then ends at its first point.

  /// Each of these is spread evenly over the curves, so there may be one for each knot. Empty if it was not recorded.
  std::vector<float> pressure = {};
  std::vector<float> tilt = {};
  std::vector<float> time = {};

  [[nodiscard]] int curves() const { return count(points) / 3; }
  /// `place` is a curve's number plus the parameter along it.
  [[nodiscard]] PenSample sample(float place) const;
  void line_to(const Vec2& end);
};

/// Straight from each point to the next. There must be one.
PenPath path_joining(std::span<const Vec2> points, bool closed);

/// Smoothly through the points, but for a corner at one that is given twice.
PenPath path_through(std::span<const Vec2> points, bool closed);

/// Fits curves to a pen's samples as they arrive. A sample changes only the last curve, and costs the same however
/// many came before it.
class PenFitter {
 public:
  static constexpr float kTolerance = 0.6F;  ///< Pixels. It irons out a mouse's steps.

  void add(const PenSample& sample);
  [[nodiscard]] const PenPath& path() const { return path_; }

 private:
  void start_curve(const PenSample& end);
  [[nodiscard]] bool refit();

  PenPath path_;
  std::vector<PenSample> open_;  ///< Those that the last curve stands for.
};

}  // namespace pegbar
