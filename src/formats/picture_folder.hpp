#pragma once

#include <filesystem>

#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads a folder of PNGs as layers and its folders as groups. A number before a name (`03_head.png`) is its place in
/// the stack, 0 the farthest; without numbers, larger drawings lie under smaller ones.
/// Throws InputError, naming the file, if a picture cannot be used.
Artwork read_picture_folder(const std::filesystem::path& folder);

/// Reads one PNG as art of one layer.
Artwork read_picture(const std::filesystem::path& file);

}  // namespace pegbar::formats
