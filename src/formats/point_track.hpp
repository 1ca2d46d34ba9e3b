#pragma once

#include <filesystem>

#include "model/point_track.hpp"

namespace pegbar::formats {

/// Reads a 2D track from JSON. Throws InputError, naming the file, if it cannot be used.
PointTrack read_point_track(const std::filesystem::path& file);

}  // namespace pegbar::formats
