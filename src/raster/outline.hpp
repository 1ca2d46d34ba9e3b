#pragma once

#include "raster/dabs.hpp"
#include "raster/facets.hpp"

namespace pegbar::raster {

/// By how much an outline's pixels are enlarged at a depth. Steps in depth are enlarged by its square.
inline float nearness_at(const Scene& scene, float depth) {
  return 1 + scene.outline_perspective * depth;
}

/// A line under this many pixels wide would show the pattern of the samples, so one that fades grows paler instead.
inline constexpr float kEvenLine = 0.9F;

inline float ink_opacity(const Outline& outline, float nearness) {
  if (outline.faintest <= 0) return 1;
  return std::clamp((outline.width * nearness - outline.faintest) / (kEvenLine - outline.faintest), 0.0F, 1.0F);
}

/// Finds the edges at which the opaque batches turn from the viewer, and inks the pieces that are seen. A piece
/// has the full width where it stands well clear of what is behind it, and thins to nothing as that gap closes.
Dabs trace_outline(const Scene& scene, const Facets& facets);

}  // namespace pegbar::raster
