#include "raster/triangle.hpp"

namespace pegbar::raster {
namespace {

Edge edge_between(cv::Point2l from, cv::Point2l to) {
  return {from.y - to.y, to.x - from.x, from.x * to.y - from.y * to.x};
}

}  // namespace

cv::Rect pixels_touched(cv::Point a, cv::Point b, cv::Point c, cv::Size canvas) {
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  const cv::Point first(left / kSubpixels, top / kSubpixels);
  const cv::Point end((right + kSubpixels - 1) / kSubpixels, (bottom + kSubpixels - 1) / kSubpixels);
  return cv::Rect(first, end) & cv::Rect({}, canvas);
}

std::array<Plane, 2> barycentric_weights(const std::array<Vec3, 3>& corners) {
  const Eigen::Vector2d a = corners[0].head<2>().cast<double>();
  const Eigen::Vector2d ab = corners[1].head<2>().cast<double>() - a;
  const Eigen::Vector2d ac = corners[2].head<2>().cast<double>() - a;
  const double twice_area = ab.x() * ac.y() - ab.y() * ac.x();
  const double scale = twice_area == 0 ? 0 : 1 / twice_area;
  const auto zero_at_first = [&](double per_x, double per_y) {
    return Plane{per_x, per_y, -(per_x * a.x() + per_y * a.y())};
  };
  return {zero_at_first(ac.y() * scale, -ac.x() * scale), zero_at_first(-ab.y() * scale, ab.x() * scale)};
}

Winding winding_of(const std::array<Vec3, 3>& corners) {
  if (!(corners[0] + corners[1] + corners[2]).allFinite()) return Winding::kNone;
  const cv::Point last = snap(corners[2]);
  const std::int64_t twice_area = edge_between(snap(corners[0]), snap(corners[1])).at(last.x, last.y);
  if (twice_area == 0) return Winding::kNone;
  return twice_area > 0 ? Winding::kClockwise : Winding::kAnticlockwise;
}

std::optional<TriangleSetup> set_up(const std::array<Vec3, 3>& corners, cv::Size canvas) {
  const Winding winding = winding_of(corners);
  if (winding == Winding::kNone) return std::nullopt;
  const cv::Point a = snap(corners[0]);
  const cv::Point b = snap(corners[winding == Winding::kClockwise ? 1 : 2]);
  const cv::Point c = snap(corners[winding == Winding::kClockwise ? 2 : 1]);
  const cv::Rect box = pixels_touched(a, b, c, canvas);
  if (box.empty()) return std::nullopt;

  TriangleSetup setup;
  setup.edges = {edge_between(a, b), edge_between(b, c), edge_between(c, a)};
  setup.winding = winding;
  setup.box = box;
  setup.weights = barycentric_weights(corners);
  setup.depth = setup.interpolate(corners[0].z(), corners[1].z(), corners[2].z());
  std::tie(setup.farthest, setup.nearest) = std::minmax({corners[0].z(), corners[1].z(), corners[2].z()});
  return setup;
}

}  // namespace pegbar::raster
