#pragma once

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extras.hpp"

namespace pegbar::formats::gltf {

/// Adds the sweeps' meshes to the model, and the table to `extras`. `skins` are the file's, by part and alternate.
void add_turning(const Turning& turning, const std::vector<std::vector<int>>& skins, tinygltf::Model& model,
                 Extras& extras);

/// The table in `extras`, with its meshes. Refuses one that does not fit the character, whose parts must be read.
std::optional<Turning> read_turning(const Extras& extras, const tinygltf::Model& model, AccessorReader& accessors,
                                    const Character& character);

}  // namespace pegbar::formats::gltf
