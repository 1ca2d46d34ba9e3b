#pragma once

#include <vector>

#include "motion/sketch/fit.hpp"

namespace pegbar::motion::sketch {

/// The character's surface as the armature carries it, no finer than an outline can show.
struct Flesh {
  std::vector<Site> vertices;
  std::vector<int> owners;  ///< For each vertex, the node that it mostly follows.
  std::vector<Triangle> triangles;
  std::vector<float> girths;  ///< For each node, the radius of the flesh about its bone, in heights.
};

/// Empty for a bare skeleton.
Flesh flesh_of(const Character& character, const Body& body, const Armature& armature);

}  // namespace pegbar::motion::sketch
