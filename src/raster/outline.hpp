#pragma once

#include <vector>

#include "raster/facets.hpp"

namespace pegbar::raster {

/// The ink for a short piece of a contour: the half of a capsule about it that lies on the shape. In pixels.
struct Dab {
  Vec2 centre;
  Vec2 inward;  ///< Unit, and square to the contour.
  float half_length = 0;
  float radius = 0;
  float floor = 0;  ///< Samples deeper than this belong to what is behind the shape.
  cv::Rect box;
};

/// Finds the edges at which the opaque batches turn from the viewer, and inks the pieces that are seen. A piece
/// has the full width where it stands well clear of what is behind it, and thins to nothing as that gap closes.
std::vector<Dab> trace_outline(const Scene& scene, const Facets& facets);

}  // namespace pegbar::raster
