#pragma once

#include <span>
#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// A vertex, and the place on the other surface that is known to be the same.
struct FeaturePoint {
  int vertex = 0;
  Vec3 place = Vec3::Zero();
};

/// Where each vertex of `source` goes when it is bent and swollen onto `target`, which must have a vertex and lie
/// roughly where it does. It balances the four energies of Barbieri's equation 3.18: bi-Laplacian, consistent
/// as-similar-as-possible, closest point and feature point.
std::vector<Vec3> register_surface(const Surface& source, const Surface& target,
                                   std::span<const FeaturePoint> features);

}  // namespace pegbar::geometry
