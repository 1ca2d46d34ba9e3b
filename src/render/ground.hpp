#pragma once

#include "render/camera.hpp"

namespace pegbar::render {

/// How a camera sees a patch of level ground that is ruled into cells along +X and +Z.
struct GroundView {
  Eigen::Matrix3f to_cells = Eigen::Matrix3f::Identity();  ///< From homogeneous pixels.
  cv::Rect pixels;  ///< Those that the patch may cover; none if the camera is level with it or below it.

  /// The cell under a pixel's centre, homogeneous. The ground is behind the camera unless z is positive.
  [[nodiscard]] Vec3 ray(int x, int y) const {
    return to_cells * Vec3(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 1);
  }
};

/// `origin` is where cell (0, 0) starts in the world, and `cell` its side in metres.
GroundView view_ground(const Vec3& origin, float cell, const Box2& patch, const Camera& camera);

/// Lays the colour of shade over a pixel. `darkness` is 0 to 1.
void darken(Pixel& pixel, float darkness);

}  // namespace pegbar::render
