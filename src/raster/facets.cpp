#include "raster/facets.hpp"

#include <limits>

namespace pegbar::raster {
namespace {

/// The near plane, as a share of the distance to the subject.
constexpr float kNear = 0.01F;

/// Triangles are cut this many pixels from the origin: well off any canvas, and well within a float's precision.
constexpr float kGuardBand = 65536;

constexpr int kClipPlanes = 5;

/// Positive on the side of each clipping plane that is kept.
std::array<float, kClipPlanes> clearances(const Vec4& point) {
  const float reach = kGuardBand * point.w();
  return {point.w() - kNear, reach - point.x(), reach + point.x(), reach - point.y(), reach + point.y()};
}

struct Corner {
  Vec4 point;
  Vec3 place;  ///< Barycentric, in the whole triangle.
};

std::vector<Corner> clip(const std::vector<Corner>& polygon, int plane) {
  std::vector<Corner> kept;
  for (int i = 0; i < count(polygon); ++i) {
    Corner from = polygon[i];
    Corner to = polygon[(i + 1) % polygon.size()];
    const bool inside = clearances(from.point)[plane] >= 0;
    if (inside) kept.push_back(from);
    if (inside == (clearances(to.point)[plane] >= 0)) continue;
    // Always from the inside out, so that both triangles on an edge cut it at the same point.
    if (!inside) std::swap(from, to);
    const float clearance = clearances(from.point)[plane];
    const float t = clearance / (clearance - clearances(to.point)[plane]);
    kept.push_back({from.point + t * (to.point - from.point), from.place + t * (to.place - from.place)});
  }
  return kept;
}

void add_facet(const Batch& batch, int triangle, const std::array<Vec3, 3>& points, const Eigen::Matrix3f& corners,
               Facets& facets) {
  const bool backward = winding_of(points) != front_winding(batch);
  if (backward && !batch.double_sided) return;
  if (const auto setup = set_up(points, facets.canvas)) {
    facets.bins.add(count(facets.list), setup->box);
    facets.list.push_back({*setup, &batch, triangle, backward, corners});
  }
}

void add_clipped(const Batch& batch, int triangle, Facets& facets) {
  std::vector<Corner> polygon;
  polygon.reserve(3);
  for (int i = 0; i < 3; ++i) polygon.push_back({batch.points[batch.triangles[triangle][i]], Vec3::Unit(i)});
  for (int plane = 0; plane < kClipPlanes; ++plane) polygon = clip(polygon, plane);
  for (int last = 2; last < count(polygon); ++last) {
    const std::array<Corner, 3> fan{polygon[0], polygon[last - 1], polygon[last]};
    std::array<Vec3, 3> points;
    Eigen::Matrix3f corners;
    for (int i = 0; i < 3; ++i) {
      points[i] = fan[i].point.hnormalized();
      corners.col(i) = fan[i].place / fan[i].point.w();
    }
    add_facet(batch, triangle, points, corners, facets);
  }
}

void add_batch(const Batch& batch, Facets& facets) {
  const std::vector<Vec3> points = project(batch.points);
  for (int triangle = 0; triangle < count(batch.triangles); ++triangle) {
    const auto [a, b, c] = batch.triangles[triangle];
    if (std::isnan(points[a].x() + points[b].x() + points[c].x())) {
      add_clipped(batch, triangle, facets);
    } else {
      const Vec3 w(batch.points[a].w(), batch.points[b].w(), batch.points[c].w());
      add_facet(batch, triangle, {points[a], points[b], points[c]}, w.cwiseInverse().asDiagonal(), facets);
    }
  }
}

}  // namespace

std::vector<Vec3> project(std::span<const Vec4> points) {
  std::vector<Vec3> projected(points.size());
  std::ranges::transform(points, projected.begin(), [](const Vec4& point) -> Vec3 {
    const bool kept = std::ranges::all_of(clearances(point), [](float clearance) { return clearance >= 0; });
    if (!kept) return Vec3::Constant(std::numeric_limits<float>::quiet_NaN());
    return point.hnormalized();
  });
  return projected;
}

Facets make_facets(std::span<const Batch> batches, cv::Size canvas) {
  Facets facets{{}, Bins(canvas), canvas};
  std::size_t triangles = 0;
  for (const Batch& batch : batches) triangles += batch.triangles.size();
  facets.list.reserve(triangles);
  for (const Batch& batch : batches) add_batch(batch, facets);
  return facets;
}

}  // namespace pegbar::raster
