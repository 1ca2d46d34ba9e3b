#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "model/character.hpp"

namespace pegbar::formats {

/// Reads a .glb or .gltf. Throws InputError, naming the file, if it cannot be used.
Character read_gltf(const std::filesystem::path& file);

/// Standard binary glTF, with what glTF cannot hold under `extras.pegbar`.
Bytes encode_glb(const Character& character);

}  // namespace pegbar::formats
