#pragma once

#include <deque>

#include "raster/scene.hpp"
#include "raster/triangle.hpp"

namespace pegbar::raster {

/// The ink for a short piece of a contour: the half of a capsule about it that lies on the shape. In pixels.
struct Dab {
  Vec2 centre;
  Vec2 inward;  ///< Unit, and square to the contour.
  float half_length = 0;
  int outline = 0;  ///< Which of the scene's.
  float depth = 0;
  float subject_size = 0;  ///< At that depth.
  float radius = 0;
  float floor = 0;  ///< Samples deeper than this belong to what is behind the shape.

  /// The pixels that it may touch.
  [[nodiscard]] cv::Rect box() const;
};

/// There may be a great many, and this grows without a second copy.
using Dabs = std::deque<Dab>;

/// Makes strokes of the dabs that have something behind them, as a pen would: their width evens out, their free ends
/// come to a point, and specks go. The dabs of each outline must be together.
void shape_strokes(Dabs& dabs, cv::Size canvas);

}  // namespace pegbar::raster
