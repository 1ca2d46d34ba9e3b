#pragma once

#include "core/subprocess.hpp"

namespace pegbar::formats {

/// The arguments of one run of ffmpeg.
struct FfmpegCommand {
  FfmpegCommand();

  /// Separated by spaces, and none of them a user's.
  FfmpegCommand& words(const std::string& own_words);

  /// As one argument, which no name can make an option or a protocol.
  FfmpegCommand& file(const std::filesystem::path& path);

  std::vector<std::string> arguments;
};

/// Throws InputError if the outcome is that of a full disk.
void check_room(const Subprocess::Outcome& outcome);

}  // namespace pegbar::formats
