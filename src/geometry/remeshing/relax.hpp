#pragma once

#include "geometry/remeshing/draft.hpp"

namespace pegbar::geometry::remeshing {

/// A draft that is still the original.
Draft start_draft(const Original& original, HalfedgeMesh mesh);

/// Slides each vertex over the original towards the middle of its neighbours. Those on rims and tips stay on them.
void relax(Draft& draft);

/// Evens out ripples an edge or two long, such as a voxel grid leaves, and neither shrinks nor blunts the shape.
void fair(Draft& draft);

}  // namespace pegbar::geometry::remeshing
