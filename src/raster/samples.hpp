#pragma once

#include <span>

#include "raster/dabs.hpp"
#include "raster/tile.hpp"

/// Work on the samples of a tile, with a pixel's samples side by side in the lanes of a vector.
namespace pegbar::raster {

/// A fragment that waits for its turn to be blended.
struct Veil {
  std::uint16_t pixel = 0;
  Coverage coverage = 0;
  float depth = 0;
  PackedColour colour = 0;
  BlendMode blend = BlendMode::kNormal;
  /// If given, it covers only the samples that this puts it in front of, and if it is opaque it gives them its depth.
  const LocalPlane* plane = nullptr;
};

/// Gives every sample its pixel's colour, at no depth and with no ink.
void load_tile(const Image& canvas, Tile& tile);

/// Lists the samples at which the triangle is not behind what the tile holds.
void cover(const TriangleSetup& setup, const Tile& tile, Fragments& fragments);

/// Takes from the fragments those samples that have no surface within `reach` behind them.
void keep_backed(const TriangleSetup& setup, float reach, const Tile& tile, Fragments& fragments);

/// Gives the fragments' samples their colour, and the triangle's depth.
void paint(const TriangleSetup& setup, const Fragments& fragments, Tile& tile);

/// Adds the samples under the dab to those that are to be inked.
void mark_ink(const Dab& dab, Tile& tile);

/// Colours the marked samples, brings them forward by `lift`, and clears the marks.
void paint_ink(PackedColour colour, float lift, Tile& tile);

/// In the order given.
void blend(std::span<const Veil> veils, Tile& tile);

/// Writes the mean of each pixel's samples.
void resolve_tile(const Tile& tile, Image& canvas);

}  // namespace pegbar::raster
