#pragma once

#include "image/blend.hpp"
#include "image/image.hpp"

namespace pegbar {

/// Painted pixels and where they lie on a canvas. Memory follows the paint, not the canvas.
struct Cel {
  Image pixels;
  cv::Point offset;  ///< Of the top-left pixel, right and down from the canvas's corner.

  [[nodiscard]] cv::Rect rect() const { return {offset, pixels.size()}; }
  [[nodiscard]] bool empty() const { return pixels.empty(); }
};

namespace image {

Mask alpha_of(const Image& image);

/// A copy without the transparent margin; empty if nothing is painted.
Cel trimmed(const Cel& cel);

/// A copy with its alpha multiplied by `opacity`.
Cel faded(const Cel& cel, float opacity);

/// `top` laid over `bottom`. A mode other than normal only changes the colour of what is already there.
Cel composite(const Cel& bottom, const Cel& top, LayerBlend mode = LayerBlend::kNormal);

}  // namespace image
}  // namespace pegbar
