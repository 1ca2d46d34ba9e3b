#pragma once

#include "raster/shadow_maps.hpp"

namespace pegbar::raster {

/// Shadows and occlusion vary slowly, so they are worked out at nodes a few pixels apart, for the nearest surface. A
/// point takes them from those nodes about it that lie on its own surface.
struct LightField {
  /// Nodes beyond the canvas's edge, which smoothing reads.
  static constexpr int kMargin = 2;

  /// The scene must have lighting, and outlive this.
  LightField(const Scene& scene, cv::Size canvas);

  const Lighting& lighting;
  int step;                  ///< Pixels between nodes; it divides a tile.
  Eigen::Matrix4f to_world;  ///< From pixels and depth. The fourth of what it gives is one over w.
  float pixels_per_metre;    ///< Where w is 1.
  Vec4 eye;                  ///< Homogeneous: a direction for an orthographic lens.
  std::vector<ShadowMap> maps;
  DepthMap nodes;                ///< Its rows are whole vectors.
  cv::Mat1f per_slack;           ///< One over how much the depth of the next node may differ, on one surface.
  cv::Mat1f openness;            ///< From 0 to 1: what occlusion leaves of the light.
  std::vector<cv::Mat1f> shine;  ///< For each light, the share that reaches each node. Empty if it has no maps.
};

}  // namespace pegbar::raster
