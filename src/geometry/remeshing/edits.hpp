#pragma once

#include "geometry/remeshing/draft.hpp"

// Lengths here are relative: an edge's own over the one wanted where it is.
namespace pegbar::geometry::remeshing {

enum class Keep { kShape, kTopologyOnly };

/// One pass, longest first, that splits edges over `longer_than` without going past `most` faces.
/// Returns whether it split any.
bool split_edges(Draft& draft, float longer_than, int most);

/// One pass, shortest first, that collapses edges under `shorter_than` until `fewest` faces or fewer are left.
/// Returns whether it collapsed any.
bool collapse_edges(Draft& draft, float shorter_than, int fewest, Keep keep);

/// One pass that flips edges for better triangles, for edges that run along ridges and not across them, and, as
/// much as `valence_weight` says, for six edges at each vertex.
void flip_edges(Draft& draft, float valence_weight);

}  // namespace pegbar::geometry::remeshing
