#include "render/camera.hpp"

#include <cmath>

namespace pegbar::render {

Vec3 Viewpoint::toward_eye(const Vec3& point) const {
  // The line of sight lies in the planes of the point's column and of its row.
  const Vec4 seen = projection * point.homogeneous();
  const auto plane = [&](int axis) -> Vec3 {
    return (seen.w() * projection.row(axis) - seen[axis] * projection.row(3)).head<3>().normalized();
  };
  const Vec3 sight = plane(0).cross(plane(1)).normalized();
  return rotation.row(2).dot(sight) < 0 ? Vec3(-sight) : sight;
}

Eigen::Matrix3f Camera::rotation() const {
  return (Eigen::AngleAxisf(-radians(roll), Vec3::UnitZ()) * Eigen::AngleAxisf(radians(pitch), Vec3::UnitX()) *
          Eigen::AngleAxisf(-radians(std::remainder(yaw, 360.0F)), Vec3::UnitY()))
      .toRotationMatrix();
}

Eigen::Matrix4f Camera::projection() const {
  Eigen::Matrix4f view = Eigen::Matrix4f::Identity();
  view.topLeftCorner<3, 3>() = rotation();
  view.topRightCorner<3, 1>() = -(rotation() * target);
  Eigen::Matrix4f lens;
  lens << pixels_per_metre, 0, -convergence * centre.x(), centre.x(),  //
      0, -pixels_per_metre, -convergence * centre.y(), centre.y(),     //
      0, 0, pixels_per_metre, 0,                                       //
      0, 0, -convergence, 1;
  return lens * view;
}

Camera camera_of(const ArtView& view) {
  return {.yaw = view.yaw,
          .pixels_per_metre = view.pixels_per_metre,
          .centre = view.origin,
          .size = {view.width, view.height}};
}

}  // namespace pegbar::render
