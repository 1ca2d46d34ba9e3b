#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// The edges that have a triangle on their left only, as pairs of vertices.
std::vector<std::array<int, 2>> border_edges(const Surface& sheet);

/// For each vertex, whether one of those edges ends at it.
std::vector<bool> border_vertices(const Surface& sheet);

/// Adds vertices, after the others, until no inner edge joins two border vertices and no triangle stands alone.
/// Every triangle then has a corner that can be lifted off the border.
void split_chords(Surface& sheet);

/// Adds the pieces of a triangle whose side from corner k is cut at vertex `cuts[k]`, or is whole if that is -1.
/// Each new edge has a cut at one end at least.
void add_pieces(std::vector<Triangle>& pieces, Triangle corners, std::array<int, 3> cuts);

}  // namespace pegbar::geometry
