#pragma once

#include "builders/turning/turnaround.hpp"

namespace pegbar::builders {

/// How far toward the camera a solid begins and ends, at any point of a view's plane. Past its outline, the nearest.
class DepthSpan {
 public:
  DepthSpan(const geometry::Surface& solid, const Heading& heading, float step);

  /// The front, then the back.
  [[nodiscard]] Vec2 at(const Vec2& on_plane) const;

 private:
  Lattice lattice_;
  std::array<cv::Mat1f, 2> depths_;
};

/// One plate, meshed on its agreed plane and inflated.
struct Shell {
  float edge = 1;             ///< About how long the sides of its triangles are.
  geometry::Surface flat;     ///< Holds all the paint, with a clear margin. Empty if there is none.
  std::vector<Vec2> margins;  ///< From the edge of the paint to each vertex of the border; zero within.

  geometry::Surface solid;  ///< Closed. Its first vertices are the front of `flat`.
  std::vector<int> behind;  ///< For each of those, the one at the back; on the border, itself.

  std::vector<std::vector<int>> patches;  ///< For each picture, the triangles that have its paint.
  Image sketch;                           ///< All the pictures together, small and premultiplied.
  Eigen::Affine2f to_sketch;              ///< From the agreed plane to its pixels.

  [[nodiscard]] int size() const { return count(flat.points); }
  [[nodiscard]] std::vector<Vec2> points() const;

  /// A vertex of `flat`, with the border drawn in to the paint.
  [[nodiscard]] Vec2 spot(int vertex) const { return flat.points[vertex].head<2>() - margins[vertex]; }
  [[nodiscard]] Box2 paint_bounds() const;
};

/// As thick as the other views say that the part is, and as round as its own outline makes it.
Shell make_shell(const Plate& plate, const Heading& heading, const geometry::Surface& sculpted, float edge);

}  // namespace pegbar::builders
