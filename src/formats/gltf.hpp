#pragma once

#include <filesystem>
#include <optional>

#include "core/files.hpp"
#include "model/character.hpp"

namespace pegbar::formats {

/// How a skeleton that came from a capture file was brought into glTF's space, so that it can be taken back.
struct CaptureSpace {
  Quat to_y_up = Quat::Identity();
  float metres_per_unit = 1;
  float lift = 0;  ///< Metres by which the rest pose alone was raised, to stand on the ground.
};

/// Reads a .glb or .gltf. Throws InputError, naming the file, if it cannot be used.
Character read_gltf(const std::filesystem::path& file);

/// Likewise with no textures, which is much quicker, and takes files whose materials need extensions that we lack.
Character read_gltf_untextured(const std::filesystem::path& file);

/// What encode_glb recorded in a file, if anything.
std::optional<CaptureSpace> read_capture_space(const std::filesystem::path& file);

/// Standard binary glTF, with what glTF cannot hold under `extras.pegbar`.
Bytes encode_glb(const Character& character);
Bytes encode_glb(const Character& character, const CaptureSpace& space);

/// The glTF file `original` as binary glTF, with all that it holds, and with the changes that have been made to the
/// character since it was read from there: to rest transforms, skins, clips and the joints that carry parts, and joints
/// added at the end. Throws InputError, naming the original.
Bytes amend_gltf(const Character& character, const std::filesystem::path& original);

/// Binary glTF that needs no other file, as a .gltf that needs none.
Bytes glb_as_text(ByteView glb);

}  // namespace pegbar::formats
