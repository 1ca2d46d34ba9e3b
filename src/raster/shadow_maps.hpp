#pragma once

#include <vector>

#include "raster/depth_map.hpp"
#include "raster/scene.hpp"

namespace pegbar::raster {

/// The widest that the edge of a shadow spreads to either side, in texels.
inline constexpr float kWidestPenumbra = 24;

/// What one light sees of the casters, for the points in one part of the world.
struct ShadowMap {
  int light = 0;
  float strength = 1;        ///< The share of the light that its casters stop.
  std::vector<Vec4> region;  ///< Planes: it serves the points at which none is negative.
  Eigen::Matrix4f projection = Eigen::Matrix4f::Identity();  ///< As a Scene's, with the light for the viewer.
  Eigen::Matrix4f to_world = Eigen::Matrix4f::Identity();
  float texel = 0;  ///< Its width in the world, where w is 1.
  /// A texel's width, as a step in depth, is the first plus the second times the depth.
  Vec2 depth_unit = Vec2::Zero();
  float spread = 0;   ///< The radius of a penumbra in texels, for a unit of depth between a caster and its shadow.
  float nearest = 0;  ///< Of the casters' depths.
  cv::Size size;
  std::vector<const Batch*> casters;
  cv::Mat1f depth = {};

  void draw();
};

/// The maps that a lit scene needs, not yet drawn. Shadows will be looked up every `step` pixels.
std::vector<ShadowMap> plan_shadow_maps(const Scene& scene, cv::Size canvas, int step);

}  // namespace pegbar::raster
