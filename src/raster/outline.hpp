#pragma once

#include "raster/dabs.hpp"
#include "raster/facets.hpp"

namespace pegbar::raster {

/// By how much an outline's pixels are enlarged at a depth. Steps in depth are enlarged by its square.
inline float nearness_at(const Scene& scene, float depth) {
  return 1 + scene.outline_perspective * depth;
}

/// Finds the edges at which the opaque batches turn from the viewer, and inks the pieces that are seen. A piece
/// has the full width where it stands well clear of what is behind it, and thins to nothing as that gap closes.
Dabs trace_outline(const Scene& scene, const Facets& facets);

}  // namespace pegbar::raster
