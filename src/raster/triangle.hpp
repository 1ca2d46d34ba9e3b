#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include <opencv2/core/types.hpp>

#include "core/math.hpp"

namespace pegbar::raster {

/// Corners snap to this many steps a pixel, so that triangles agree exactly on an edge that they share.
inline constexpr int kSubpixels = 256;

/// Corners are held within this many pixels of the origin, which keeps edge values inside 64 bits.
inline constexpr float kFarthestCorner = 1 << 21;

/// The depth of empty space.
inline constexpr float kNoDepth = -std::numeric_limits<float>::infinity();

/// From pixels to subpixels.
template <class Point>
cv::Point snap(const Point& point) {
  const auto steps = [](float pixels) {
    return cvRound(std::clamp(pixels, -kFarthestCorner, kFarthestCorner) * kSubpixels);
  };
  return {steps(point.x()), steps(point.y())};
}

/// The pixels that a box touches.
inline cv::Rect pixels_of(const Box2& box) {
  return {cv::Point(cvFloor(box.min().x()), cvFloor(box.min().y())),
          cv::Point(cvCeil(box.max().x()), cvCeil(box.max().y()))};
}

/// A side of a triangle, over subpixel coordinates: positive inside.
struct Edge {
  std::int64_t per_x = 0;
  std::int64_t per_y = 0;
  std::int64_t offset = 0;

  [[nodiscard]] std::int64_t at(std::int64_t x, std::int64_t y) const { return per_x * x + per_y * y + offset; }

  /// A point exactly on the edge belongs to the triangle to its right, or else to the one below it.
  [[nodiscard]] bool owns_ties() const { return per_x > 0 || (per_x == 0 && per_y > 0); }
};

/// A value that is linear over pixel coordinates.
struct Plane {
  double per_x = 0;
  double per_y = 0;
  double offset = 0;

  [[nodiscard]] double at(double x, double y) const { return per_x * x + per_y * y + offset; }
};

/// A plane measured from a point so near that floats are precise enough.
struct LocalPlane {
  float per_x = 0;
  float per_y = 0;
  float offset = 0;

  [[nodiscard]] float at(const Vec2& point) const { return per_x * point.x() + per_y * point.y() + offset; }
};

inline LocalPlane measured_from(cv::Point origin, const Plane& plane) {
  return {static_cast<float>(plane.per_x), static_cast<float>(plane.per_y),
          static_cast<float>(plane.at(origin.x, origin.y))};
}

enum class Winding : std::uint8_t { kNone, kAnticlockwise, kClockwise };

/// What a rasteriser needs to know of one triangle.
struct TriangleSetup {
  Winding winding = Winding::kNone;
  std::array<Edge, 3> edges;
  cv::Rect box;                  ///< The pixels of the canvas that it may touch.
  std::array<Plane, 2> weights;  ///< The barycentric weights of the second and third corners.
  Plane depth;
  float farthest = 0;  ///< The range of `depth` over the corners, which a sliver's plane may overshoot.
  float nearest = 0;

  /// The plane through these values at the three corners.
  [[nodiscard]] Plane interpolate(double first, double second, double third) const {
    const double b = second - first;
    const double c = third - first;
    return {b * weights[0].per_x + c * weights[1].per_x, b * weights[0].per_y + c * weights[1].per_y,
            first + b * weights[0].offset + c * weights[1].offset};
  }

  [[nodiscard]] float depth_at(double x, double y) const {
    return std::clamp(static_cast<float>(depth.at(x, y)), farthest, nearest);
  }

  /// The cosine of the angle between its normal and the line of sight.
  [[nodiscard]] float facing() const {
    return static_cast<float>(1 / Eigen::Vector3d(depth.per_x, depth.per_y, 1).norm());
  }

  /// In subpixels; edges included.
  [[nodiscard]] bool contains(cv::Point point) const {
    return std::min({edges[0].at(point.x, point.y), edges[1].at(point.x, point.y), edges[2].at(point.x, point.y)}) >= 0;
  }
};

/// Of corners in subpixels.
cv::Rect pixels_touched(cv::Point a, cv::Point b, cv::Point c, cv::Size canvas);

/// From the corners as they were before snapping, so that triangles in one plane agree on its depth.
std::array<Plane, 2> barycentric_weights(const std::array<Vec3, 3>& corners);

/// Which way the snapped corners run as the viewer sees them; kNone if they enclose nothing or are not finite.
Winding winding_of(const std::array<Vec3, 3>& corners);

/// Corners are in pixels, x right and y down, in either order. Nothing if the triangle has no area, is off the
/// canvas or is not finite.
std::optional<TriangleSetup> set_up(const std::array<Vec3, 3>& corners, cv::Size canvas);

}  // namespace pegbar::raster
