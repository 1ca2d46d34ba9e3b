#pragma once

#include <span>

#include "raster/facets.hpp"

namespace pegbar::raster {

/// Asks for the nearest opaque surface at an exact point, between the samples.
struct Probe {
  Vec2 point;              ///< Pixels, on the canvas.
  float enough = 0;        ///< Any surface nearer than this will do.
  float depth = kNoDepth;  ///< Of the surface found.
  float facing = 1;        ///< Likewise: the cosine of its normal with the line of sight.
};

void answer_probes(std::span<Probe> probes, const Facets& facets);

}  // namespace pegbar::raster
