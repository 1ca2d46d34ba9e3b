#include "render/stage/lens.hpp"

namespace pegbar::render {

StageLens::StageLens(const Shot& shot, double frame)
    : place(shot.camera.at.place(frame)),
      shot_(shot),
      frame_(frame),
      aimed_{.yaw = shot.camera.yaw.number(frame),
             .pitch = shot.camera.pitch.number(frame),
             .roll = shot.camera.roll.number(frame),
             .centre = Vec2(shot.size.width, shot.size.height) / 2,
             .size = shot.size},
      sharp_(std::max(std::abs(place.z() - shot.camera.focus.number(frame)), kNearestSeen)) {
  back = aimed_.rotation().row(2);
}

Camera StageLens::camera_at(float distance) const {
  const ShotCamera& lens = shot_.camera;
  distance = std::max(distance, kNearestSeen);
  const float span =
      lens.orthographic ? lens.height.number(frame_) : 2 * distance * std::tan(radians(lens.fov.number(frame_)) / 2);
  Camera camera = aimed_;
  camera.convergence = lens.orthographic ? 0 : 1 / distance;
  camera.pixels_per_metre = static_cast<float>(shot_.size.height) / std::max(span, 1e-6F);
  camera.target = place - distance * back;
  return camera;
}

float StageLens::sharpest_within(float nearest, float farthest) const {
  return std::min(std::max(sharp_, nearest), farthest);
}

float StageLens::defocus(float distance) const {
  return shot_.camera.aperture.number(frame_) * std::abs(distance - sharp_) /
         (shot_.camera.orthographic ? std::max(distance, kNearestSeen) : sharp_);
}

}  // namespace pegbar::render
