#pragma once

#include "model/drawing.hpp"

namespace pegbar {

inline Vec3 scraperboard_black() {
  return Vec3(13, 13, 15) / 255;
}

/// Redraws a mark in another medium, so that it reads as it did: a fine line is broadened until the medium shows, a
/// fill still hides what is under it, and on scraperboard a dark line is cut white. `page` is the drawing's size.
void redraw_in(Medium medium, cv::Size page, DrawnMark& mark);

/// Likewise for every mark but those of masks, haze and light; and the paper is blackened for scraperboard.
void redraw_in(Medium medium, Drawing& drawing);

}  // namespace pegbar
