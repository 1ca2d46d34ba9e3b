#pragma once

#include <array>
#include <cstdint>

#include <opencv2/core/types.hpp>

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

/// The samples of one square of the canvas, pixel by pixel in rows of kTileSide.
struct Tile {
  alignas(64) std::array<float, std::size_t{kTilePixels} * kSamples> depth;
  alignas(64) std::array<PackedColour, std::size_t{kTilePixels} * kSamples> colour;
  std::array<Coverage, kTilePixels> inked;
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
  std::array<std::uint16_t, kCapacity> pixel;  ///< In the tile.
  std::array<Coverage, kCapacity> coverage;
  alignas(64) std::array<float, kCapacity> x;  ///< Where it is shaded, from the tile's origin.
  alignas(64) std::array<float, kCapacity> y;
  alignas(64) std::array<float, kCapacity> u;  ///< Where that is on the texture.
  alignas(64) std::array<float, kCapacity> v;
  alignas(64) std::array<PackedColour, kCapacity> colour;
};

}  // namespace pegbar::raster
