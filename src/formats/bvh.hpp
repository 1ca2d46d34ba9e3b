#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "model/character.hpp"

namespace pegbar::formats {

/// A skeleton with no parts and one clip, both named after the file, in the file's own axes and unit. The clip has a
/// key for each frame. An End Site is a joint named `PARENT_end`. Throws InputError, naming the file.
Character read_bvh(const std::filesystem::path& file);

/// The skeleton playing a clip, or one frame of its rest pose if that is null.
Bytes encode_bvh(const Character& character, const Clip* clip);

}  // namespace pegbar::formats
