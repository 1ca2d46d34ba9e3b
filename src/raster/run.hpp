#pragma once

#include "raster/cards.hpp"
#include "raster/tile.hpp"

namespace pegbar::raster {

/// The most pixels in a run.
inline constexpr int kLongestRun = 256;

/// A value along a row, from the centre of a run's first pixel.
struct Ramp {
  float start = 0;
  float step = 0;
};

/// How one triangle of a card is filled.
struct Fill {
  const Card* card = nullptr;
  int level = 0;
  int next_level = 0;  ///< The weight of the level after it, in 256ths.
  bool in_perspective = false;
  bool tinted = false;
  std::array<PackedColour, 2> tint{};  ///< Premultiplied, in 256ths: of the even channels, and of the odd.
};

/// Pixels side by side in one triangle.
struct Run {
  PackedColour* pixels = nullptr;
  const std::uint8_t* stencil = nullptr;
  int length = 0;
  Ramp u, v;  ///< Times `one`.
  Ramp one;
  std::span<const Ramp> rims;  ///< How much of a pixel each side that fades within the run leaves covered.
};

void paint_run(const Fill& fill, const Run& run);

/// Lays premultiplied colours over pixels. Up to a vector of colours past the last is read.
void lay_run(BlendMode mode, const PackedColour* colours, int length, PackedColour* pixels);

}  // namespace pegbar::raster
