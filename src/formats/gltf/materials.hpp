#pragma once

#include "formats/gltf/container.hpp"
#include "model/character.hpp"

namespace pegbar::formats::gltf {

/// How a material's base colour texture lies on a mesh.
struct UvMapping {
  int set = 0;
  Eigen::Affine2f transform = Eigen::Affine2f::Identity();
};

UvMapping uv_mapping(const tinygltf::Material& material);

/// Gives the character the file's first `how_many` materials, and the textures of their base colours.
void read_materials(const tinygltf::Model& model, int how_many, Textures textures, Character& character);

void add_textures(tinygltf::Model& model, std::span<const Texture> textures);
/// Gives its index.
int add_material(tinygltf::Model& model, const Material& material);

}  // namespace pegbar::formats::gltf
