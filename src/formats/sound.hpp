#pragma once

#include <limits>

#include "core/files.hpp"
#include "core/progress.hpp"

/// These throw InputError, naming the file, for one that is no sound, or if there is no ffmpeg.
namespace pegbar::formats {

/// A sound's place in a film. All are seconds.
struct SoundCue {
  std::filesystem::path file;
  double start = 0;
  float volume = 1;
  double from = 0;  ///< It is heard only from here,
  double to = std::numeric_limits<double>::max();
  double fade_in = 0;  ///< and rises and falls within that.
  double fade_out = 0;
};

/// In one channel, at kVoiceRate.
std::vector<float> read_voice(const std::filesystem::path& file, const Progress& progress = {});

/// Sounds added up to the sample, in a scratch file, so that a long film takes no more memory.
class SoundMix {
 public:
  /// Of the time between two moments.
  SoundMix(std::span<const SoundCue> cues, double from, double to, const Progress& progress);

  /// What makes it an input of ffmpeg's.
  [[nodiscard]] static std::string input_options();
  [[nodiscard]] const std::filesystem::path& path() const { return samples_.path(); }

  /// What keeps it from clipping, or 1.
  [[nodiscard]] float gain() const { return 1 / std::max(peak_, 1.0F); }

 private:
  void add(const SoundCue& cue, double from, double to, const Progress& progress);

  ScratchFile samples_;
  float peak_ = 0;
};

}  // namespace pegbar::formats
