#pragma once

#include <vector>

#include "builders/texture/seams.hpp"

namespace pegbar::builders {

/// For each vertex of a part, the distance along its surface to where it enters a part of another colour, negative
/// once inside; empty if it enters none. The artist's line between the two is no silhouette, so it must be painted.
/// `surfaces` are by part, in the figure's space.
std::vector<float> distances_to_crease(const Figure& figure, int part, const std::vector<geometry::Surface>& surfaces,
                                       const std::vector<Coat>& coats);

}  // namespace pegbar::builders
