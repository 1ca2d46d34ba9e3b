#pragma once

#include <filesystem>
#include <functional>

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
  std::filesystem::path sound = {};  ///< Starts at frame 1, in formats that hold sound. May be empty.

  [[nodiscard]] int length() const { return last - first + 1; }
};

}  // namespace pegbar::formats
