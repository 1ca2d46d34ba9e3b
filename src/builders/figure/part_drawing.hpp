#pragma once

#include <optional>
#include <vector>

#include "builders/figure/plane.hpp"
#include "image/cel.hpp"

namespace pegbar::builders {

/// One part as one view shows it.
struct PartDrawing {
  int view = 0;
  Heading heading;
  int order = 0;  ///< In its view; higher is nearer.
  Placement placement;
  bool borrowed = false;  ///< Mirrored from another drawing, to stand in for one that is missing.

  Cel cel;
  Mask coverage;        ///< Of the cel's pixels, with faint paint counted as solid and stray specks left out.
  float painted = 0;    ///< The pixels that are covered.
  float perimeter = 0;  ///< In pixels.
  int islands = 0;
  float opacity = 1;       ///< Of its most solid paint.
  std::vector<Vec2> hull;  ///< Convex, on the canvas.

  /// Sets the cel and what follows from it. The cel must have paint on it.
  void set_cel(Cel paint);

  [[nodiscard]] Box2 bounds() const;
  [[nodiscard]] float area() const { return painted * square(placement.scale()); }

  /// A point of the plane in the cel's pixels.
  [[nodiscard]] Vec2 to_cel(const Vec2& on_plane) const {
    return placement.to_canvas(on_plane) - Vec2(cel.offset.x, cel.offset.y);
  }

  /// How much of each lattice pixel the drawing covers, from `samples` squared points in it.
  [[nodiscard]] Mask coverage_on(const Lattice& lattice, int samples) const;

  /// The pixel of the drawing that is nearest to the centre of each lattice pixel.
  [[nodiscard]] Image colours_on(const Lattice& lattice) const;

  /// The same drawing flipped left to right about u = 0, as a view from `yaw`.
  [[nodiscard]] PartDrawing mirrored(float yaw) const;

 private:
  Mask bordered_;  ///< `coverage` with a clear pixel all round, so that sampling needs one test of its bounds.
};

}  // namespace pegbar::builders
