#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "raster/triangle.hpp"

namespace pegbar::raster {

/// Pixels along a tile's side: all its samples stay in a core's own cache.
inline constexpr int kTileShift = 5;
inline constexpr int kTileSide = 1 << kTileShift;
inline constexpr int kTilePixels = kTileSide * kTileSide;

/// Samples in a pixel. A thin ink line needs this many to look even, and they fill the widest vector.
inline constexpr int kSamples = 16;

/// One bit for each sample of a pixel.
using Coverage = std::uint16_t;

/// Red in the lowest byte, then green, blue and alpha; premultiplied.
using PackedColour = std::uint32_t;

/// Offsets along one axis, on a 16 x 16 grid. Strides of 5 across and 1 down give each sample a row and a column
/// of its own, and spreads them evenly.
constexpr std::array<float, kSamples> sample_offsets(int first, int stride) {
  std::array<float, kSamples> offsets{};
  for (int i = 0; i < kSamples; ++i)
    offsets[i] = (static_cast<float>((first + i * stride) % kSamples) + 0.5F) / kSamples;
  return offsets;
}

/// From the pixel's top-left corner.
alignas(64) inline constexpr std::array<float, kSamples> kSampleX = sample_offsets(2, 5);
alignas(64) inline constexpr std::array<float, kSamples> kSampleY = sample_offsets(0, 1);

/// A bit for each pixel of a tile, row by row.
using PixelSet = std::array<std::uint32_t, kTileSide>;

/// The bits of a row from one column up to another.
constexpr std::uint32_t columns_between(int from, int to) {
  return static_cast<std::uint32_t>(((std::uint64_t{1} << (to - from)) - 1) << from);
}

/// A triangle's depth over a tile.
struct TileDepth {
  LocalPlane plane;
  float farthest = kNoDepth;
  float nearest = kNoDepth;

  TileDepth() = default;
  TileDepth(const TriangleSetup& setup, cv::Point origin)
      : plane(measured_from(origin, setup.depth)), farthest(setup.farthest), nearest(setup.nearest) {}
};

/// One square of the canvas, pixel by pixel in rows of kTileSide. Most pixels show one surface, and are kept whole.
/// Only those that are split have samples.
struct Tile {
  template <class Value>
  using PerPixel = std::array<Value, kTilePixels + kSamples>;  // A vector may run over.

  PixelSet split;
  alignas(64) PerPixel<std::int32_t> surface;  ///< Of a whole pixel, its place among the planes.
  alignas(64) PerPixel<PackedColour> whole_colour;
  alignas(64) PerPixel<float> farthest;  ///< No sample of the pixel has an opaque surface beyond these.
  alignas(64) PerPixel<float> nearest;
  std::vector<TileDepth> planes;  ///< The first is empty space.

  alignas(64) std::array<float, std::size_t{kTilePixels} * kSamples> depth;
  alignas(64) std::array<PackedColour, std::size_t{kTilePixels} * kSamples> colour;
  std::array<Coverage, kTilePixels> inked{};
  PixelSet ink_marks{};
  bool premultiplied = false;  ///< The canvas is.
  cv::Point origin;            ///< On the canvas.
  cv::Rect used;               ///< From `origin`. Nothing outside it is read or written.

  /// The part of a box on the canvas that is in use, from `origin`.
  [[nodiscard]] cv::Rect local(const cv::Rect& box) const { return (box - origin) & used; }
};

/// What one triangle covers of one tile.
struct Fragments {
  /// A cut-out's pixels are split in four, and the last vector may run over.
  static constexpr int kCapacity = 4 * kTilePixels + kSamples;

  int size = 0;
  int whole = 0;                               ///< So many, from the first, are whole pixels of the tile.
  std::array<std::uint16_t, kCapacity> pixel;  ///< In the tile.
  std::array<Coverage, kCapacity> coverage;
  alignas(64) std::array<float, kCapacity> x;  ///< Where it is shaded, from the tile's origin.
  alignas(64) std::array<float, kCapacity> y;
  alignas(64) std::array<float, kCapacity> u;  ///< Where that is on the texture.
  alignas(64) std::array<float, kCapacity> v;
  alignas(64) std::array<PackedColour, kCapacity> colour;
};

}  // namespace pegbar::raster
