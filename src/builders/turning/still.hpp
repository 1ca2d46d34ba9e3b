#pragma once

#include <span>

#include "builders/figure/plane.hpp"
#include "model/mesh.hpp"

namespace pegbar::builders {

/// Brings meshes toward a camera until a depth buffer would show each over those before it. A flat one moves whole, and
/// one in relief is raised only where it must be. `edge` is about the longest side of their triangles.
void stack_in_depth(std::span<Mesh* const> meshes, const Heading& heading, float edge, bool are_flat);

}  // namespace pegbar::builders
