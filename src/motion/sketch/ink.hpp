#pragma once

#include <optional>
#include <vector>

#include "model/sketch.hpp"
#include "motion/sketch/matching.hpp"

namespace pegbar::motion::sketch {

/// The distance between neighbouring points of ink.
inline constexpr float kSpacing = 0.0125F;

/// From pixels to the ink's space, which has y up and a unit about as long as the figure is tall.
struct Page {
  Vec2 centre = Vec2::Zero();  ///< The pixel at the origin.
  float unit = 1;              ///< In pixels.

  [[nodiscard]] Vec2 to_ink(const Vec2& pixel) const { return (pixel - centre).cwiseProduct(Vec2(1, -1)) / unit; }
  [[nodiscard]] Vec2 from_ink(const Vec2& point) const { return centre + point.cwiseProduct(Vec2(1, -1)) * unit; }
};

/// Strokes made fit to match: steadied and evenly sampled.
struct Ink {
  std::vector<Stroke> strokes;
  float shake = 0;  ///< How far the hand tended to stray from its line.
  Page page;
};

/// `unit` is the figure's height in pixels, if that is known. Specks are dropped, and lines that were gone over many
/// times are made one. There are no strokes if nothing has any length.
Ink prepare_ink(const Sketch& sketch, std::optional<float> unit = {});

float length_of(const Stroke& stroke);
float length_of(const Ink& ink);

/// Points at even steps of about `spacing` from one end to the other.
Stroke resampled(const Stroke& stroke, float spacing);

void add_dots(const Stroke& stroke, int chain, std::vector<Dot>& dots);

/// A head, as people draw it on a stick figure.
struct Ring {
  Vec2 centre = Vec2::Zero();
  float radius = 0;
};

/// Takes the largest round stroke out of the ink, with the face or hair on it.
std::optional<Ring> take_ring(Ink& ink);

}  // namespace pegbar::motion::sketch
