#pragma once

#include <filesystem>
#include <functional>

#include "formats/sound.hpp"
#include "image/image.hpp"

namespace pegbar::formats {

/// Frames that are drawn only when a writer asks for them, so that none need be kept.
struct Footage {
  cv::Size size;
  int first = 1;  ///< Frame numbers; the last is included.
  int last = 1;
  double frames_per_second = 24;
  bool opaque = true;
  /// May be called more than once for a frame, and from several threads at once.
  std::function<Image(int number)> frame;
  std::vector<SoundCue> sounds = {};  ///< For formats that hold sound. Frame 1 starts at no seconds.

  static constexpr int kMostAtOnce = 16;
  int most_at_once = kMostAtOnce;  ///< Frames.

  [[nodiscard]] int length() const { return last - first + 1; }

  /// How many frames may be made at once, within a bound on their memory.
  [[nodiscard]] int at_once() const {
    constexpr int kPixelsAtOnce = 32'000'000;

    return std::clamp(kPixelsAtOnce / std::max(size.area(), 1), 1, std::min(most_at_once, kMostAtOnce));
  }
};

}  // namespace pegbar::formats
