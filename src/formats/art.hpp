#pragma once

#include <filesystem>
#include <vector>

#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads a layered file, a picture, a folder of them, or several of those. One file gives its own layers. Among
/// several, or in a folder, each picture is a layer and each layered file or folder a group, named as the file is.
/// Throws InputError, naming the file, if any cannot be used.
Artwork read_art(const std::vector<std::filesystem::path>& files);

}  // namespace pegbar::formats
