#pragma once

#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::builders {

/// Cells laid over a picture, for work that needs no detail. They start square; rows may then be moved.
struct CellGrid {
  CellGrid() = default;
  CellGrid(const cv::Size& picture_size, int rows);

  cv::Size picture;
  cv::Size size;
  float width = 1;          ///< Of a cell, in pixels.
  std::vector<float> tops;  ///< Of each row, in pixels, and last the picture's height. They rise.

  [[nodiscard]] Vec2 to_pixels(const Vec2& cells) const;
  [[nodiscard]] Vec2 to_cells(const Vec2& pixels) const;

  /// With a margin, and within the picture.
  [[nodiscard]] cv::Rect to_pixels(const cv::Rect& cells) const;

  /// For `enlarged_mask`.
  [[nodiscard]] cv::Mat2f places(const cv::Rect& box) const;
};

/// With a margin, but within a picture of that size.
inline cv::Rect widened(const cv::Rect& rect, int margin, const cv::Size& picture) {
  return cv::Rect(rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin) &
         cv::Rect({}, picture);
}

/// The connected pieces of a mask that have a pixel in `seeds`.
Mask islands_touching(const Mask& mask, const Mask& seeds);

/// The cells of a smaller picture that a mask covers a fair share of.
Mask reduced_mask(const Mask& mask, const cv::Size& size);

/// A mask that runs on a little past the edge of `solid`, so that enlarging it does not round off that edge.
Mask run_outward(const Mask& mask, const Mask& solid);

/// Enlarges a mask smoothly. `places` has for each pixel of the result its place in the mask, as for cv::remap.
Mask enlarged_mask(const Mask& mask, const cv::Mat2f& places);

void add_disc(Mask& mask, const Vec2& centre, float radius);

}  // namespace pegbar::builders
