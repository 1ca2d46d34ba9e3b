#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// Height above a flat mesh at each vertex, in the mesh's units; zero on the outline.
/// The root of a Poisson solution, since a distance field creases along the medial axis, rescaled locally so that
/// a disc becomes a sphere and a strip a round cylinder (Barbieri 3.2.1).
std::vector<float> inflation_heights(const Surface& flat);

/// A closed manifold from two copies of an open mesh, sewn along its border: one moved by `lift` at each inner
/// vertex and the other by the opposite. Inner edges that join two border vertices are split first.
/// A ring of vertices is added just inside the border, to round the rim.
Surface sew_two_sides(const Surface& sheet, const std::vector<Vec3>& lift);

/// The same, with each side moved `half_thickness` along the normals.
Surface thickened(const Surface& sheet, float half_thickness);

}  // namespace pegbar::geometry
