#pragma once

#include "model/keyed_clip.hpp"
#include "ops/animate.hpp"

namespace pegbar::ops {

/// The clips of a motion file, as a flat character plays them. Throws InputError, naming the file.
std::vector<Clip> puppet_clips(const Character& character, const std::filesystem::path& file,
                               const AnimateRequest& request, const Progress& progress);

/// Keys the poses in a clip, in place of all that it had for the joints. Does nothing if there are none, and otherwise
/// throws InputError unless the character is flat.
void key_poses(const Character& character, const KeyedClip& keyed, Clip& clip, std::vector<std::string>& warnings);

}  // namespace pegbar::ops
