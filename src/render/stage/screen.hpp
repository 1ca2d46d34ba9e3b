#pragma once

#include "model/shot.hpp"
#include "raster/mipmap.hpp"
#include "render/camera.hpp"

namespace pegbar::render {

/// The light behind a shadow screen, on one frame.
struct Lamp {
  Lamp(const ShadowScreen& screen, double frame, double rate);

  /// From a point behind the screen to its shadow on it, as homogeneous points.
  [[nodiscard]] Eigen::Matrix4f casting() const;

  /// The width in metres over which the edge of a shadow fades, for something at this z.
  [[nodiscard]] float penumbra(float z) const { return size * z / std::min(place.z() - z, -1e-4F); }

  Vec3 place;
  float size = 0;
  float brightness = 1;
};

/// A shadow screen with nothing behind it.
class Cloth {
 public:
  Cloth();

  /// Fills the canvas.
  void draw(const ShadowScreen& screen, double frame, const Lamp& lamp, const Camera& camera, Image& canvas) const;

 private:
  raster::Mipmap weave_;
};

}  // namespace pegbar::render
