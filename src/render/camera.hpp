#pragma once

#include "model/character.hpp"

namespace pegbar::render {

/// How a character's own space lands on a canvas.
struct Viewpoint {
  Eigen::Matrix4f projection;  ///< As Camera's.
  Eigen::Matrix3f rotation;    ///< As Camera's, but it may mirror.
  float pixels_per_metre = 1;

  /// From a point to the eye, of unit length.
  [[nodiscard]] Vec3 toward_eye(const Vec3& point) const;
};

/// Circles a point, and looks at it.
struct Camera {
  Vec3 target = Vec3::Zero();
  float yaw = 0;               ///< Degrees; 0 looks from +Z, and 90 from +X.
  float pitch = 0;             ///< Degrees; positive looks down.
  float roll = 0;              ///< Degrees; positive tips the camera anticlockwise.
  float convergence = 0;       ///< One over the distance to the target; 0 is orthographic.
  float pixels_per_metre = 1;  ///< At the target's depth.
  Vec2 centre = Vec2::Zero();  ///< Where the target lands, from the canvas's top-left corner.
  cv::Size size;

  /// From the world's axes to right, up and toward the viewer.
  [[nodiscard]] Eigen::Matrix3f rotation() const;

  /// From the world to homogeneous pixels: right, down and toward the viewer.
  [[nodiscard]] Eigen::Matrix4f projection() const;

  [[nodiscard]] Viewpoint viewpoint() const { return {projection(), rotation(), pixels_per_metre}; }
};

/// Frames the character exactly as one view of its art does.
Camera camera_of(const ArtView& view);

}  // namespace pegbar::render
