#pragma once

#include <filesystem>

#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads an OpenRaster file. Throws InputError, naming the file, if it cannot be used.
Artwork read_ora(const std::filesystem::path& file);

}  // namespace pegbar::formats
