#pragma once

#include "core/math.hpp"
#include "image/cel.hpp"

namespace pegbar::builders::parting {

/// The longer side of every figure, in the pixels that its parts are found in. Fine enough for the lines on an arm.
inline constexpr float kSize = 384;

/// A figure at the working size, as one piece with no loops. y runs down.
struct Tracing {
  Image colours;    ///< Multiplied by their alpha.
  Mask inside;      ///< Slit where a hand or a foot closes a loop.
  cv::Mat1f depth;  ///< Pixels to the outside.
  cv::Mat2f grain;  ///< Across each line or edge, at twice its angle, and up to 1 long as it is clear.
  cv::Rect frame;   ///< Where the cel lies.

  /// From 0 to 1, how clearly a line runs through the point at right angles to `normal`, which is 1 long.
  [[nodiscard]] float line_at(const Vec2& point, const Vec2& normal) const;

  /// From 0 to 1, whatever its direction.
  [[nodiscard]] float line_at(const Vec2& point) const;

  [[nodiscard]] float depth_at(const Vec2& point) const;
  [[nodiscard]] float top() const { return static_cast<float>(frame.y); }
  [[nodiscard]] float ground() const { return static_cast<float>(frame.br().y); }
  [[nodiscard]] float height() const { return static_cast<float>(frame.height); }
};

/// Of pixels that have no transparent margin.
Tracing trace_figure(const Image& pixels);

/// As if a patch were not drawn, nor the strands of ink that it would leave. Unchanged if nothing else is.
Tracing without(const Tracing& tracing, const Mask& patch);

inline Vec2 heading_of(float angle) {
  return {std::cos(angle), std::sin(angle)};
}

inline float angle_of(const Vec2& heading) {
  return std::atan2(heading.y(), heading.x());
}

inline Vec2 across(const Vec2& heading) {
  return {-heading.y(), heading.x()};
}

inline cv::Point pixel_under(const Vec2& point) {
  return {cvFloor(point.x()), cvFloor(point.y())};
}

inline Vec2 middle_of(const cv::Point& pixel) {
  return {pixel.x + 0.5, pixel.y + 0.5};
}

}  // namespace pegbar::builders::parting
