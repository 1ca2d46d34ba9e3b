#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "model/character.hpp"

namespace pegbar::ops {

/// Whether the name ends as a file that characters are read from and written to.
bool names_a_character(const std::filesystem::path& file);
bool is_bvh(const std::filesystem::path& file);

/// Reads glTF or BVH, without textures: motion needs none, and encode_character takes them from the original.
/// Throws InputError, naming the file.
Character read_character(const std::filesystem::path& file);
Character read_textured_character(const std::filesystem::path& file);

/// The content of `output`, in the format that its name asks for, for a character that was read from `original` and
/// has since had its rest pose, skins or clips changed, or joints added. Whatever else the original holds is kept where
/// the format can hold it. A BVH file holds one clip: `clip`, or the rest pose if that is null.
Bytes encode_character(const Character& character, const std::filesystem::path& original,
                       const std::filesystem::path& output, const Clip* clip);

}  // namespace pegbar::ops
