#pragma once

#include <atomic>
#include <cstdint>

#include "image/cel.hpp"

namespace pegbar::formats {

/// Holds one piece of art, in however many files, to the limits. Each count throws InputError once it is past its
/// limit, and may be made from any thread.
class ArtBudget {
 public:
  /// One more layer, group or mask, `depth` groups deep.
  void count_layer(int depth);

  /// Pixels that a file stores, painted or not. Count all of a file's before decoding any.
  void count_stored(cv::Size size);

  /// Pixels that will be kept: a layer without its transparent margin, or a mask.
  void count_painted(cv::Size size);

  /// The cel without its transparent margin, counted as painted.
  Cel keep(const Cel& cel);

 private:
  std::atomic<int> layers_ = 0;
  std::atomic<std::int64_t> stored_ = 0;
  std::atomic<std::int64_t> painted_ = 0;
};

/// Throws InputError unless each side is from 1 to the limit.
cv::Size checked_canvas(std::int64_t width, std::int64_t height);

/// Throws InputError if a side is negative or past the limit.
cv::Size checked_size(std::int64_t width, std::int64_t height);

/// Of a layer's corner from the canvas's. Throws InputError if it is past the limit.
cv::Point checked_offset(std::int64_t x, std::int64_t y);

}  // namespace pegbar::formats
