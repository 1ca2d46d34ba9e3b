#include "raster/clipping.hpp"

namespace pegbar::raster {
namespace {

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

}  // namespace

Projector::Projector(const Eigen::Matrix4f& projection, const Batch& batch, float lift)
    : batch_(&batch), matrix_(projection * batch.placement.matrix()) {
  matrix_.row(2) += lift * matrix_.row(3);
}

std::vector<Vec4> Projector::all() const {
  std::vector<Vec4> points(batch_->points.size());
  for (int vertex = 0; vertex < count(points); ++vertex) points[vertex] = (*this)(vertex);
  return points;
}

std::vector<Projector::Piece> Projector::clipped(int triangle) const {
  std::vector<Corner> polygon;
  polygon.reserve(3);
  for (int i = 0; i < 3; ++i) polygon.push_back({homogeneous(batch_->triangles[triangle][i]), Vec3::Unit(i)});
  for (int plane = 0; plane < kClipPlanes; ++plane) polygon = clip(polygon, plane);
  std::vector<Piece> fan(std::max(count(polygon) - 2, 0));
  for (int k = 0; k < count(fan); ++k) {
    for (int i = 0; i < 3; ++i) {
      const Corner& corner = polygon[i == 0 ? 0 : k + i];
      fan[k].points[i] = corner.point.hnormalized();
      fan[k].corners.col(i) = corner.place / corner.point.w();
    }
  }
  return fan;
}

Box3 Projector::reach() const {
  const auto corner = [&](int index) -> Vec4 {
    return matrix_ * batch_->box.corner(static_cast<Box3::CornerType>(index)).homogeneous();
  };
  Box3 seen;
  for (int index = 0; index < 8; ++index) {
    const Vec4 from = corner(index);
    if (from.w() >= kNear) {
      seen.extend(from.hnormalized());
      continue;
    }
    for (const int axis : {1, 2, 4}) {
      const Vec4 to = corner(index ^ axis);
      if (to.w() >= kNear)
        seen.extend((from + (kNear - from.w()) / (to.w() - from.w()) * (to - from)).head<3>() / kNear);
    }
  }
  return seen;
}

bool Projector::may_touch(cv::Size canvas) const {
  const Box3 seen = reach();
  return Box2(seen.min().head<2>(), seen.max().head<2>()).intersects({Vec2::Zero(), Vec2(canvas.width, canvas.height)});
}

}  // namespace pegbar::raster
