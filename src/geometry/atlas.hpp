#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// One surface cut along its seams and laid flat.
struct Unwrapped {
  std::vector<int> source;          ///< For each vertex here, the surface's vertex that it copies.
  std::vector<Vec2> texels;         ///< x right and y down from the atlas's top-left corner.
  std::vector<Triangle> triangles;  ///< The surface's triangles in their order, over the vertices here.
};

struct Atlas {
  int width = 0;   ///< A multiple of 4, as block compression needs.
  int height = 0;  ///< Likewise.
  std::vector<Unwrapped> surfaces;
};

struct AtlasOptions {
  float texels_per_unit = 1;  ///< Lowered only if the atlas would pass `largest_side`.
  int largest_side = 4096;
  int gutter = 4;  ///< Texels kept free around each chart, for filtering and mip-maps.
};

/// Cuts the surfaces into few charts of little stretch, none overlapping itself, and packs them tightly.
Atlas unwrap(const std::vector<Surface>& surfaces, const AtlasOptions& options);

/// A unit normal for each vertex of `unwrapped`. They match across seams, except on a knife's edge such as a cape's
/// hem, where no one normal suits both sides and `vertex_normals` would shade in blotches.
std::vector<Vec3> shading_normals(const Surface& surface, const Unwrapped& unwrapped);

}  // namespace pegbar::geometry
