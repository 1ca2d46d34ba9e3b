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

/// Whether it is a video that can be joined from pieces without being encoded again.
bool joins_reels(const std::filesystem::path& file);

/// Some of a film's frames, as `write_video` wrote them in the film's format and with no sound.
struct Reel {
  std::string name;  ///< Of its file: only letters, digits and a dot.
  int frames = 0;
};

/// Writes a film from reels in a folder and the footage's sound; its `frame` is not used. `make_reels` is called only
/// when ffmpeg and the sound have been found fit.
void join_reels(const std::filesystem::path& file, const Footage& footage, const std::filesystem::path& folder,
                const std::function<std::vector<Reel>()>& make_reels, const Progress& progress = {});

}  // namespace pegbar::formats
