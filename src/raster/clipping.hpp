#pragma once

#include <limits>
#include <vector>

#include "raster/batch.hpp"

namespace pegbar::raster {

/// The near plane, as a share of the distance to the subject.
inline constexpr float kNear = 0.01F;

/// Triangles are cut this many pixels from the origin: well off any canvas, and well within a float's precision.
inline constexpr float kGuardBand = 65536;

/// Takes a batch's points to a canvas.
class Projector {
 public:
  /// `projection` is as a Scene's.
  Projector(const Eigen::Matrix4f& projection, const Batch& batch, float lift);

  [[nodiscard]] Vec4 homogeneous(int vertex) const {
    const Vec3& point = batch_->points[vertex];
    return matrix_.col(0) * point.x() + matrix_.col(1) * point.y() + matrix_.col(2) * point.z() + matrix_.col(3);
  }

  /// Pixel coordinates, depth, and one over w; NaN if clipping would remove it.
  [[nodiscard]] Vec4 operator()(int vertex) const {
    const Vec4 point = homogeneous(vertex);
    const bool kept =
        point.w() >= kNear && std::max(std::abs(point.x()), std::abs(point.y())) <= kGuardBand * point.w();
    if (!kept) return Vec4::Constant(std::numeric_limits<float>::quiet_NaN());
    return Vec4(point.x(), point.y(), point.z(), 1) / point.w();
  }

  [[nodiscard]] std::vector<Vec4> all() const;

  /// A triangle, or what clipping left of it.
  struct Piece {
    std::array<Vec3, 3> points;
    /// Column by column, the barycentric place of each corner in the batch's triangle, over that corner's w.
    Eigen::Matrix3f corners;
  };

  /// Calls `visit` with each piece of a triangle whose corners project to `a`, `b` and `c`.
  template <class Visit>
  void pieces(int triangle, const Vec4& a, const Vec4& b, const Vec4& c, const Visit& visit) const {
    if (!std::isnan(a.x() + b.x() + c.x())) {
      return visit(Piece{{a.head<3>(), b.head<3>(), c.head<3>()}, Vec3(a.w(), b.w(), c.w()).asDiagonal()});
    }
    for (const Piece& piece : clipped(triangle)) visit(piece);
  }

  /// The pixels and depths that the batch's box may cover. Empty if it is behind the eye.
  [[nodiscard]] Box3 reach() const;

  [[nodiscard]] bool may_touch(cv::Size canvas) const;

 private:
  [[nodiscard]] std::vector<Piece> clipped(int triangle) const;

  const Batch* batch_;
  Eigen::Matrix4f matrix_;
};

}  // namespace pegbar::raster
