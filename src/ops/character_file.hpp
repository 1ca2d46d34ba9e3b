#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "ops/cutout_file.hpp"

namespace pegbar::ops {

/// Whether the name ends as a file that characters are read from and written to.
bool names_a_character(const std::filesystem::path& file);
bool is_bvh(const std::filesystem::path& file);

/// Whether it is such a file, or one that a character is made from as it is read: Spine, DragonBones or a puppet's
/// plan.
bool holds_a_character(const std::filesystem::path& file);

/// Motion needs no textures, and encode_character takes them from an original that is glTF.
enum class Textures { kAlways, kIfImported };

/// Throws InputError, naming the file.
Imported open_character(const std::filesystem::path& file, const CutoutOptions& options = {},
                        Textures textures = Textures::kAlways, const Progress& progress = {});

/// For changing its motion.
Character read_character(const std::filesystem::path& file);

/// The content of `output`, in the format that its name asks for, for a character that was read from `original` and
/// has since had its rest pose, skins or clips changed, or joints added. Whatever else the original holds is kept where
/// the format can hold it. A BVH file holds one clip: `clip`, or the rest pose if that is null.
Bytes encode_character(const Character& character, const std::filesystem::path& original,
                       const std::filesystem::path& output, const Clip* clip);

}  // namespace pegbar::ops
