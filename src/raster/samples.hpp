#pragma once

#include <span>

#include "raster/dabs.hpp"
#include "raster/facets.hpp"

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

/// What an opaque triangle was nearest at, when it was drawn. Later ones may have taken some of that.
struct Claim {
  int top = 0;  ///< The rows that `whole` is set for.
  int bottom = 0;
  PixelSet whole;
  std::size_t first = 0;  ///< The range of its shares, in a list that the claims have in common.
  std::size_t end = 0;
};

/// Some samples of a pixel.
struct Share {
  std::uint16_t pixel;
  Coverage coverage;
};

/// Leaves every pixel whole, with no surface.
void clear_depths(Tile& tile);

/// Gives the triangle's depth to the samples at which it is not behind what the tile holds. False if there are none.
bool claim_samples(const TriangleSetup& setup, Tile& tile, Claim& claim, std::vector<Share>& shares);

/// Of the opaque surfaces. It reaches kNoDepth if any sample has none.
DepthRange seen_depths(const Tile& tile);

/// Gives every pixel and sample the canvas's colour.
void load_colours(const Image& canvas, Tile& tile);

/// Gives the fragments their colour.
void paint_colours(const Fragments& fragments, Tile& tile);

/// Splits the pixels of a box, which is from the tile's origin. What follows, but for ink, needs that of all it
/// touches.
void split_pixels(const cv::Rect& box, Tile& tile);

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
