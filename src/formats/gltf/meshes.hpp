#pragma once

#include "formats/gltf/accessors.hpp"
#include "model/character.hpp"

namespace pegbar::formats::gltf {

/// The triangle primitives of a mesh; points and lines are left out. `skin_size` is 0 where there is no skin.
std::vector<Mesh> read_meshes(const tinygltf::Model& model, AccessorReader& accessors, int index, int skin_size);

/// Adds a glTF mesh with a primitive for each of `meshes`, and gives its index. There must be at least one, each
/// with a triangle and as many morph targets as there are weights. Their materials must be in the model.
int add_meshes(tinygltf::Model& model, const std::vector<Mesh>& meshes, const std::vector<float>& morph_weights);

}  // namespace pegbar::formats::gltf
