#pragma once

#include <vector>

#include "builders/figure/figure.hpp"

namespace pegbar::builders {

/// A drawing's silhouette on a coarse lattice that the whole figure shares, for asking what overlaps what.
struct Stencil {
  cv::Rect rect;
  Mask mask;
  float area = 0;  ///< In lattice pixels; 0 where a part is not drawn.

  [[nodiscard]] Stencil grown(int pixels) const;
  [[nodiscard]] Stencil convex() const;
  [[nodiscard]] Mask within(const cv::Rect& frame) const;

  /// The centres of its pixels, in lattice pixels.
  [[nodiscard]] std::vector<Vec2> points() const;

  /// The radius of the largest disc inside it, in lattice pixels.
  [[nodiscard]] float inner_radius() const;
};

Stencil operator&(const Stencil& a, const Stencil& b);
Stencil operator|(const Stencil& a, const Stencil& b);

/// Plane units to a pixel of the shared lattice.
float stencil_step(const Figure& figure);

/// Never empty: a drawing finer than the lattice gets the pixel at its middle.
Stencil stencil_of(const PartDrawing& drawing, float step);

/// By part, then by view.
using Stencils = std::vector<std::vector<Stencil>>;

Stencils stencils_of(const Figure& figure);

}  // namespace pegbar::builders
