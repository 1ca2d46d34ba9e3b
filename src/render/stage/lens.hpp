#pragma once

#include "model/shot.hpp"
#include "render/camera.hpp"

namespace pegbar::render {

/// Metres before the lens.
inline constexpr float kNearestSeen = 1e-3F;

/// A shot's camera at one moment. The shot must outlive it.
class StageLens {
 public:
  StageLens(const Shot& shot, double frame);

  /// How far before the camera a point is.
  [[nodiscard]] float distance_to(const Vec3& point) const { return back.dot(place - point); }

  /// Aimed at what is this far before it.
  [[nodiscard]] Camera camera_at(float distance) const;
  [[nodiscard]] Camera camera_at(const Vec3& point) const { return camera_at(distance_to(point)); }

  /// The distance, between two, that is nearest to being in focus.
  [[nodiscard]] float sharpest_within(float nearest, float farthest) const;

  /// The width of the disc that a point at this distance spreads over, in metres there.
  [[nodiscard]] float defocus(float distance) const;

  Vec3 place;
  Vec3 back;  ///< Unit, against the way that it looks.

 private:
  const Shot& shot_;
  double frame_;
  Camera aimed_;
  float sharp_;
};

}  // namespace pegbar::render
