#pragma once

#include "raster/facets.hpp"

namespace pegbar::raster {

/// How a texture is filtered for the fragments of one facet in one tile.
struct Filter {
  int level = 0;
  float next_level = 0;  ///< The share of the next smaller level.
  int taps = 1;          ///< Spread along the pixel's footprint, where the surface is seen aslant.
  Vec2 step = Vec2::Zero();
  Box2 bounds;           ///< Taps stay by the triangle, and so off its neighbours in an atlas.
  bool nearest = false;  ///< Enlarged pixel art.
};

/// What varies over a facet, from a tile's origin. Each plane is of the value over w.
struct Varyings {
  LocalPlane one;
  std::array<LocalPlane, 2> uv;
  Filter filter;
  std::array<LocalPlane, 4> colour;  ///< Red, green and blue are squared, so that they mix nearly as light does.
  bool lit = false;
  std::array<LocalPlane, 3> normal;  ///< In the world, on the viewer's side.
  float step_width = 0;              ///< The change in a light's cosine over which a step in shade is smooth.
};

/// Sets up the shading of a facet's fragments, of which there must be some, and says where each is shaded.
Varyings prepare_shading(const Facet& facet, cv::Point tile_origin, Fragments& fragments);

/// Splits each fragment by the quarters of its pixel, so that a cut-out's edge is anti-aliased.
void split_in_quarters(Fragments& fragments);

}  // namespace pegbar::raster
