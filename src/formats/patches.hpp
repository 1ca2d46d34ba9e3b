#pragma once

#include <vector>

#include "image/cel.hpp"

namespace pegbar::formats {

inline cv::Rect box_round(const std::vector<Cel>& patches) {
  cv::Rect box;
  for (const Cel& patch : patches) box |= patch.rect();
  return box;
}

/// The tiles or bands that a file stores, copied into one cel. Where there is none it is clear.
inline Cel joined(const std::vector<Cel>& patches) {
  const cv::Rect box = box_round(patches);
  if (box.empty()) return {};
  Cel whole{Image(box.size(), Pixel::all(0)), box.tl()};
  for (const Cel& patch : patches) {
    if (!patch.empty()) patch.pixels.copyTo(whole.pixels(patch.rect() - box.tl()));
  }
  return whole;
}

}  // namespace pegbar::formats
