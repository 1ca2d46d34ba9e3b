#pragma once

#include <filesystem>

#include "core/progress.hpp"
#include "formats/footage.hpp"

namespace pegbar::formats {

/// Whether the extension is .gif, .mp4, .webm or .mov.
bool is_video(const std::filesystem::path& file);

/// Streams the frames through ffmpeg into a file that is_video. All but an .mp4 keep transparency; that is laid over
/// white, and an odd side of it gains a pixel. Throws InputError, naming the file, if it cannot be written.
void write_video(const std::filesystem::path& file, const Footage& footage, const Progress& progress = {});

}  // namespace pegbar::formats
