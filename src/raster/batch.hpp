#pragma once

#include <span>

#include "raster/mipmap.hpp"

namespace pegbar::raster {

/// How a surface takes a scene's lights.
struct Response {
  bool lit = true;      ///< If not, it has no fog either.
  bool catches = true;  ///< Shadows and occlusion.
  /// A drawn character. It is never occluded and takes no shadow from close by, since its own would dirty its face.
  bool is_figure = false;
  float softness = 0;  ///< From 0, a step between light and shade, to 1, the cosine of the light's angle.
  float glow = 0;      ///< At 1 it has its own colour, whatever the light.
};

/// Triangles of one material. Colours are sRGB with straight alpha, 0 to 1. A batch owns nothing, so each further copy
/// of a model costs only this.
struct Batch {
  std::span<const Vec3> points;
  Box3 box;                               ///< Round the points.
  Affine placement = Affine::Identity();  ///< To the world. It scales evenly.
  float lift = 0;                         ///< Pixels toward the viewer, to settle ties in depth.
  std::span<const Triangle> triangles;
  std::span<const Triangle> neighbours;  ///< Across the side from each corner, or kNone; only for an outline.
  int outline = 0;                       ///< Which of the scene's it has.
  bool mirrored = false;                 ///< The front of a triangle is its clockwise side.
  bool double_sided = false;
  bool closed = false;  ///< Its front faces alone hide all that it does.

  Vec4 colour = Vec4::Ones();
  std::span<const Vec4> colours;    ///< For each vertex, or empty.
  const Mipmap* texture = nullptr;  ///< Needs `uvs`.
  std::span<const Vec2> uvs;
  float tiling = 1;  ///< Multiplies them.

  std::span<const Vec3> normals;             ///< Empty for flat colours.
  std::span<const Triangle> normal_corners;  ///< For each triangle, its corners' places in `normals`.
  Response response;

  AlphaMode alpha = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;
  BlendMode blend = BlendMode::kNormal;  ///< Counts only with AlphaMode::kBlend.
  float presence = 1;                    ///< Multiplies its alpha in its shadow, and in nothing else.
  bool patch = false;                    ///< Blended paint on an opaque surface, whose silhouette it must not add to.
};

/// Of all of it, apart from its texture.
inline float opacity_of(const Batch& batch) {
  return batch.presence * (batch.alpha == AlphaMode::kBlend ? batch.colour.w() : 1);
}

}  // namespace pegbar::raster
