// A pixel's samples, as the lanes of vectors. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_SAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_SAMPLES_INL
#undef PEGBAR_RASTER_SAMPLES_INL
#else
#define PEGBAR_RASTER_SAMPLES_INL
#endif

#include <bit>

#include "raster/samples.hpp"
#include "raster/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

HWY_INLINE unsigned to_bits(hn::Mask<FloatTag> mask, int first) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<Coverage>(bits) << first;
}

HWY_INLINE hn::Mask<FloatTag> to_mask(Coverage coverage, int first) {
  const std::uint64_t bits = coverage >> first;
  return hn::LoadMaskBits(kFloats, reinterpret_cast<const std::uint8_t*>(&bits));
}

HWY_INLINE void store_colour(hn::Mask<FloatTag> mask, Words colour, PackedColour* samples) {
  hn::Store(hn::IfThenElse(hn::RebindMask(kWords, mask), colour, hn::Load(kWords, samples)), kWords, samples);
}

constexpr std::array<float, kTileSide> whole_numbers() {
  std::array<float, kTileSide> numbers{};
  for (int i = 0; i < kTileSide; ++i) numbers[i] = static_cast<float>(i);
  return numbers;
}

/// Loading one of these into every lane is quicker than converting it.
inline constexpr std::array<float, kTileSide> kWholeNumbers = whole_numbers();

/// Where the samples from `first` on lie, along one axis of the tile.
HWY_INLINE Floats sample_x(int column, int first) {
  return hn::Load(kFloats, &kSampleX[first]) + splat(kWholeNumbers[column]);
}

HWY_INLINE Floats sample_y(int row, int first) {
  return hn::Load(kFloats, &kSampleY[first]) + splat(kWholeNumbers[row]);
}

HWY_INLINE Floats depth_at(const TileDepth& depth, Floats x, Floats y) {
  return clamp(value_at(depth.plane, x, y), depth.farthest, depth.nearest);
}

/// The most that a plane differs over a pixel from its value at the centre.
HWY_INLINE float half_range(const LocalPlane& plane) {
  return (std::abs(plane.per_x) + std::abs(plane.per_y)) / 2;
}

HWY_INLINE void spread_depth(int row, int column, Tile& tile) {
  const int pixel = row * kTileSide + column;
  const TileDepth& depth = tile.planes[tile.surface[pixel]];
  for (int first = 0; first < kSamples; first += lanes()) {
    hn::Store(depth_at(depth, sample_x(column, first), sample_y(row, first)), kFloats,
              &tile.depth[pixel * kSamples + first]);
  }
}

HWY_INLINE void spread_colour(int pixel, Tile& tile) {
  for (int first = 0; first < kSamples; first += lanes())
    hn::Store(hn::Set(kWords, tile.whole_colour[pixel]), kWords, &tile.colour[pixel * kSamples + first]);
}

HWY_INLINE void split_row(int row, std::uint32_t columns, Tile& tile) {
  for (std::uint32_t left = columns & ~tile.split[row]; left != 0; left &= left - 1) {
    spread_depth(row, std::countr_zero(left), tile);
    spread_colour(row * kTileSide + std::countr_zero(left), tile);
  }
  tile.split[row] |= columns;
}

inline void split_pixels(const cv::Rect& box, Tile& tile) {
  for (int row = box.y; row < box.br().y; ++row) split_row(row, columns_between(box.x, box.br().x), tile);
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
