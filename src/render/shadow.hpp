#pragma once

#include "render/camera.hpp"
#include "render/posed.hpp"

namespace pegbar::render {

/// The shade that a wide light overhead leaves on level ground.
struct GroundShadow {
  cv::Mat1f darkness;          ///< 0 to 1. Columns run along +X, and rows along +Z.
  Vec3 corner = Vec3::Zero();  ///< Of the first cell, in the world.
  float cell = 1;              ///< Metres.
};

/// Darkest and sharpest where the meshes near the ground. `size` is the character's, in metres.
GroundShadow cast_shadow(const Posed& posed, float ground_height, float size, bool is_flat = false);

/// Draws nothing if the camera is level with the ground or below it.
void draw_shadow(const GroundShadow& shadow, const Camera& camera, Image& canvas);

}  // namespace pegbar::render
