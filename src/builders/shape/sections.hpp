#pragma once

#include <vector>

#include "builders/shape/silhouette.hpp"
#include "geometry/volume.hpp"

namespace pegbar::builders {

/// A rounded solid that fills every silhouette and passes none. Needs two that are `kLeastParallax` apart.
///
/// Each silhouette is inflated, and each level section is where the two inflations, scaled to that row, sum to more
/// than 1. An ellipsoid comes out exactly; a snout or a tail is as slim as its own profile, not as wide as its row.
/// The grid also holds `room`.
geometry::Volume solid_from(const std::vector<Silhouette>& silhouettes, float cell, const Box3& room = Box3());

/// Blurs by about two thirds of a cell.
void soften(geometry::Volume& volume);

}  // namespace pegbar::builders
