#pragma once

#include <vector>

#include "builders/figure/part_drawing.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {

/// A part's outline from one direction, as a field of distances.
struct Silhouette {
  Heading heading;
  Lattice lattice;
  cv::Mat1f distance;  ///< In lattice pixels, positive inside.
  Box2 bounds;
  std::vector<PartDrawing> sequels;  ///< Of the parts that carry the shape on past its edge.

  /// Plane units inside the outline; negative outside.
  [[nodiscard]] float depth_inside(const Vec2& on_plane) const {
    const Vec2 pixel = lattice.to_pixels(on_plane);
    const Box2 frame(Vec2::Zero(), Vec2(lattice.size.width, lattice.size.height));
    return lattice.step * (image::bilinear(distance, pixel) - frame.exteriorDistance(pixel));
  }

  /// Closed outlines on the plane, with a point about every `spacing` units.
  [[nodiscard]] std::vector<std::vector<Vec2>> outlines(float spacing) const;
};

Silhouette silhouette_of(const PartDrawing& drawing, float step);

enum class Merge {
  kMean,   ///< For drawings of one shape. Keeps their mean area, so that disagreement wears nothing away.
  kUnion,  ///< For drawings that each show some of it.
};

/// One silhouette for each direction; drawings from its two ends are merged.
std::vector<Silhouette> silhouettes_of(const std::vector<PartDrawing>& drawings, float step, Merge merge);

}  // namespace pegbar::builders
