#pragma once

#include "geometry/surface.hpp"
#include "geometry/volume.hpp"

namespace pegbar::geometry {

/// The boundary of the positive samples: closed, manifold and facing outward, whatever the values.
/// The grid's outermost samples count as outside. Empty if nothing is inside.
Surface isosurface(const Volume& volume);

}  // namespace pegbar::geometry
