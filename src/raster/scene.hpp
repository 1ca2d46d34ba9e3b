#pragma once

#include <span>
#include <vector>

#include "raster/mipmap.hpp"

namespace pegbar::raster {

/// Triangles of one material, as the camera sees them. Colours are sRGB with straight alpha, 0 to 1.
struct Batch {
  /// Homogeneous. Over w, they are pixels to the right, down and toward the viewer; w is 0 at the eye and about 1
  /// at the subject.
  std::vector<Vec4> points;
  std::span<const Triangle> triangles;
  std::span<const Triangle> neighbours;  ///< Across the side from each corner, or kNone; only for an outline.
  bool mirrored = false;                 ///< The front of a triangle is its clockwise side.
  bool double_sided = false;

  Vec4 colour = Vec4::Ones();
  std::span<const Vec4> colours;    ///< For each vertex, or empty.
  const Mipmap* texture = nullptr;  ///< Needs `uvs`.
  std::span<const Vec2> uvs;

  std::vector<float> light;  ///< Cosines of the angle to the light, for toon shading; empty for flat colours.
  std::span<const Triangle> light_corners;  ///< For each triangle, its corners' places in `light`.

  AlphaMode alpha = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;
  BlendMode blend = BlendMode::kNormal;  ///< Counts only with AlphaMode::kBlend.
  bool patch = false;                    ///< Blended paint on an opaque surface, whose silhouette it must not add to.
};

/// A line just inside every edge at which an opaque surface hides something, or ends.
struct Outline {
  float width = 0;  ///< Pixels; 0 for none.
  Vec3 colour = Vec3::Zero();
  float subject_size = 1;  ///< Pixels. Steps in depth are judged against it.
};

struct Scene {
  std::vector<Batch> batches;  ///< Where depths tie, the later is in front.
  Outline outline;
};

/// Draws the scene over what the canvas holds, anti-aliased. The result is the same on any number of threads.
void draw(const Scene& scene, Image& canvas);

}  // namespace pegbar::raster
