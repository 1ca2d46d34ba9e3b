#pragma once

#include <vector>

#include "formats/gltf/extras.hpp"

namespace pegbar::formats::gltf {

/// A character, and where in its file each thing was found.
struct Reading {
  Character character;
  std::vector<int> joint_nodes;
  std::vector<std::vector<int>> part_nodes;  ///< For each part, the node of each alternate.
  std::vector<int> node_parents;
  Extras extras;
};

Reading read_model(const tinygltf::Model& model, Textures textures);

}  // namespace pegbar::formats::gltf
