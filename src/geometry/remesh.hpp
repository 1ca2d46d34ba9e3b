#pragma once

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// The same closed shape in at most `triangles` well-shaped triangles, and not many fewer.
/// Edges are shorter where it curves tightly, so that fingers, spikes and thin rims survive.
/// Needs a closed manifold and keeps it one. Returns more only where the topology allows no fewer.
/// Empty if the surface has no area.
Surface remesh(const Surface& surface, int triangles);

}  // namespace pegbar::geometry
