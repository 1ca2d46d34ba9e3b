#pragma once

#include "image/image.hpp"
#include "motion/sketch/ink.hpp"

namespace pegbar::motion::sketch {

/// A grid of pixels over the ink, with rows that rise as y does.
struct Grid {
  Vec2 corner = Vec2::Zero();
  cv::Size size;

  static constexpr float kPixel = kSpacing;

  [[nodiscard]] Vec2 to_pixels(const Vec2& point) const { return (point - corner) / kPixel; }
  [[nodiscard]] Vec2 from_pixels(const Vec2& pixel) const { return corner + pixel * kPixel; }
};

/// What the strokes enclose.
struct Region {
  Grid grid;
  Mask inside;
  cv::Mat1f depth;  ///< How far inside each pixel is, in the ink's units; negative outside.
};

/// `gap` is the widest opening that counts as closed.
Region enclosed_by(const Ink& ink, float gap);

/// A region of the same ink with its creases open as far as the gaps in the line allow, and without its holes, such as
/// that inside an arm akimbo.
Region tightened(Region region, const Ink& ink);

/// With each hole opened to the outside at its far end from the chest, where a hand or a foot has closed it.
Region with_loops_cut(const Region& region);

/// The share of the ink that borders the region or lies in it.
float share_on(const Region& region, const Ink& ink);

}  // namespace pegbar::motion::sketch
