#pragma once

#include <vector>

#include "image/blank.hpp"
#include "image/cel.hpp"

namespace pegbar::formats {

inline cv::Rect box_round(const std::vector<Cel>& patches) {
  cv::Rect box;
  for (const Cel& patch : patches) box |= patch.rect();
  return box;
}

/// The tiles or bands that a file stores, copied into one cel that fills `box`, which holds them all.
inline Cel joined(const std::vector<Cel>& patches, const cv::Rect& box, const Pixel& between) {
  if (box.empty()) return {};
  Cel whole{between == Pixel::all(0) ? image::blank(box.size()) : Image(box.size(), between), box.tl()};
  for (const Cel& patch : patches) {
    if (!patch.empty()) patch.pixels.copyTo(whole.pixels(patch.rect() - box.tl()));
  }
  return whole;
}

inline Cel joined(const std::vector<Cel>& patches) {
  return joined(patches, box_round(patches), Pixel::all(0));
}

}  // namespace pegbar::formats
