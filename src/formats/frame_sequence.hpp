#pragma once

#include <filesystem>

#include "core/progress.hpp"
#include "formats/footage.hpp"

namespace pegbar::formats {

/// Whether it is a PNG's name with a run of # in it, as in `walk_####.png`.
bool is_frame_sequence(const std::filesystem::path& file);

/// A PNG for each frame, with its number in place of the name's last run of #. No file is replaced until all are
/// whole. Throws InputError, naming the file, if one cannot be written.
void write_frame_sequence(const std::filesystem::path& pattern, const Footage& footage, const Progress& progress = {});

}  // namespace pegbar::formats
