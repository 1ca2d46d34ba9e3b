#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::motion {

struct OwnedSurface {
  geometry::Surface surface;
  std::vector<int> owners;  ///< One for each vertex.
};

/// What rays find of one owner.
struct Sounding {
  double volume = 0;
  std::vector<Vec3> points;  ///< Where they meet its surface.
};

/// Shares out the space inside the surfaces among `owners` owners, by a grid of rays along each axis. The surfaces may
/// overlap, have holes or be inside out. None is thinner than `thinnest`.
std::vector<Sounding> sound(const std::vector<OwnedSurface>& surfaces, int owners, float thinnest);

}  // namespace pegbar::motion
