#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "model/character.hpp"

namespace pegbar::formats {

/// A skeleton with no parts and one clip, both named after the file, in the file's own axes and unit. The clip has a
/// key for each frame. An End Site is a joint named `PARENT_end`. Throws InputError, naming the file.
Character read_bvh(const std::filesystem::path& file);

/// The skeleton playing a clip, or one frame of its rest pose if that is null. Throws InputError if there is
/// no joint, or past the limits.
Bytes encode_bvh(const Character& character, const Clip* clip);

/// Likewise for a character that was read from the BVH file `original`, whose offsets and channels are kept. Channels
/// are added where the motion needs them, and a changed rest pose goes into the frames.
Bytes rewrite_bvh(const Character& character, const Clip* clip, const std::filesystem::path& original);

}  // namespace pegbar::formats
