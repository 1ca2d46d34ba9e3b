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

/// These give the index of what they add.
int add_texture(tinygltf::Model& model, const Texture& texture);
int add_material(tinygltf::Model& model, const Material& material);

}  // namespace pegbar::formats::gltf
