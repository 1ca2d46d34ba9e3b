#include "raster/samples.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/coverage-inl.hpp"
#include "raster/ink-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {
namespace {

HWY_INLINE PackedColour premultiplied(const Pixel& pixel) {
  const auto packed = std::bit_cast<PackedColour>(pixel.val);
  const std::uint32_t alpha = packed >> 24;
  if (alpha == 255) return packed;
  if (alpha == 0) return 0;
  const auto scaled = [&](int channel) { return (pixel[channel] * alpha + 127) / 255 << 8 * channel; };
  return scaled(0) | scaled(1) | scaled(2) | alpha << 24;
}

void load_colours(const Image& canvas, Tile& tile) {
  const cv::Rect used = tile.used;
  for (int y = used.y; y < used.br().y; ++y) {
    const Pixel* const row = &canvas(tile.origin + cv::Point(0, y));
    PackedColour* const colours = &tile.whole_colour[std::size_t{kTileSide} * y];
    std::copy_n(canvas.ptr<PackedColour>(tile.origin.y + y) + tile.origin.x + used.x, used.width, colours + used.x);
    for (int x = used.x; x < used.br().x && !tile.premultiplied; ++x) colours[x] = premultiplied(row[x]);
    for (std::uint32_t left = tile.split[y]; left != 0; left &= left - 1)
      spread_colour(y * kTileSide + std::countr_zero(left), tile);
  }
}

void paint_colours(const Fragments& fragments, Tile& tile) {
  const int whole = fragments.whole;
  const int size = fragments.size;
  for (int i = 0; i < whole; ++i) tile.whole_colour[fragments.pixel[i]] = fragments.colour[i];
  for (int i = whole; i < size; ++i) {
    for (int first = 0; first < kSamples; first += lanes()) {
      store_colour(to_mask(fragments.coverage[i], first), hn::Set(kWords, fragments.colour[i]),
                   &tile.colour[fragments.pixel[i] * kSamples + first]);
    }
  }
}

void paint(const TriangleSetup& setup, const Fragments& fragments, Tile& tile) {
  const TileDepth depth(setup, tile.origin);
  const int size = fragments.size;
  for (int i = 0; i < size; ++i) {
    const int pixel = fragments.pixel[i];
    for (int first = 0; first < kSamples; first += lanes()) {
      const int at = pixel * kSamples + first;
      const auto mask = to_mask(fragments.coverage[i], first);
      const Floats z = depth_at(depth, sample_x(pixel % kTileSide, first), sample_y(pixel / kTileSide, first));
      hn::Store(hn::IfThenElse(mask, z, hn::Load(kFloats, &tile.depth[at])), kFloats, &tile.depth[at]);
      store_colour(mask, hn::Set(kWords, fragments.colour[i]), &tile.colour[at]);
    }
  }
}

void blend(std::span<const Veil> veils, Tile& tile) {
  for (const Veil& veil : veils) {
    const Words top = hn::Set(kWords, veil.colour);
    const bool hides = veil.colour >> 24 == 255 && veil.blend == BlendMode::kNormal;
    for (int first = 0; first < kSamples; first += lanes()) {
      const int at = veil.pixel * kSamples + first;
      auto mask = to_mask(veil.coverage, first);
      if (veil.plane != nullptr) {
        const Floats z =
            value_at(*veil.plane, sample_x(veil.pixel % kTileSide, first), sample_y(veil.pixel / kTileSide, first));
        const Floats held = hn::Load(kFloats, &tile.depth[at]);
        mask = z >= held;
        if (hides) hn::Store(hn::Max(z, held), kFloats, &tile.depth[at]);
      }
      store_colour(mask, hides ? top : laid_over(veil.blend, top, hn::Load(kWords, &tile.colour[at])),
                   &tile.colour[at]);
    }
  }
}

/// The mean of a pixel's samples.
HWY_INLINE PackedColour resolve_pixel(const PackedColour* samples, bool premultiplied) {
  Words even = hn::Zero(kWords);
  Words odd = hn::Zero(kWords);
  for (int first = 0; first < kSamples; first += lanes()) {
    const Words colours = hn::Load(kWords, samples + first);
    even += even_bytes(colours);
    odd += odd_bytes(colours);
  }
  const std::uint32_t red_blue = hn::GetLane(hn::SumOfLanes(kWords, even));
  const std::uint32_t green_alpha = hn::GetLane(hn::SumOfLanes(kWords, odd));
  const std::uint32_t alpha = green_alpha >> 16;
  const auto means = [](std::uint32_t sums) { return (sums + 0x00010001 * kSamples / 2) / kSamples & kEvenBytes; };
  if (alpha == 255 * kSamples || premultiplied) return means(red_blue) | means(green_alpha) << 8;
  if (means(alpha) == 0) return 0;
  const auto straight = [&](std::uint32_t sum) { return std::min(((sum & 0xFFFF) * 255 + alpha / 2) / alpha, 255U); };
  return straight(red_blue) | straight(green_alpha) << 8 | straight(red_blue >> 16) << 16 | means(alpha) << 24;
}

void resolve_tile(const Tile& tile, Image& canvas) {
  const cv::Rect used = tile.used;
  for (int y = used.y; y < used.br().y; ++y) {
    PackedColour* const row = canvas.ptr<PackedColour>(tile.origin.y + y) + tile.origin.x;
    const PackedColour* const colours = &tile.whole_colour[std::size_t{kTileSide} * y];
    if (tile.premultiplied) std::copy_n(colours + used.x, used.width, row + used.x);
    // A whole pixel is opaque, or else is as the canvas has it.
    for (int x = used.x; x < used.br().x && !tile.premultiplied; ++x)
      row[x] = colours[x] >> 24 == 255 ? colours[x] : row[x];
    for (std::uint32_t left = tile.split[y]; left != 0; left &= left - 1) {
      const int x = std::countr_zero(left);
      row[x] = resolve_pixel(&tile.colour[std::size_t{kSamples} * (y * kTileSide + x)], tile.premultiplied);
    }
  }
}

}  // namespace
}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(clear_depths);
HWY_EXPORT(claim_samples);
HWY_EXPORT(seen_depths);
HWY_EXPORT(load_colours);
HWY_EXPORT(paint_colours);
HWY_EXPORT(split_pixels);
HWY_EXPORT(cover);
HWY_EXPORT(keep_backed);
HWY_EXPORT(paint);
HWY_EXPORT(mark_ink);
HWY_EXPORT(paint_ink);
HWY_EXPORT(blend);
HWY_EXPORT(resolve_tile);

void clear_depths(Tile& tile) {
  HWY_DYNAMIC_DISPATCH(clear_depths)(tile);
}

bool claim_samples(const TriangleSetup& setup, Tile& tile, Claim& claim, std::vector<Share>& shares) {
  return HWY_DYNAMIC_DISPATCH(claim_samples)(setup, tile, claim, shares);
}

DepthRange seen_depths(const Tile& tile) {
  return HWY_DYNAMIC_DISPATCH(seen_depths)(tile);
}

void load_colours(const Image& canvas, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(load_colours)(canvas, tile);
}

void paint_colours(const Fragments& fragments, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(paint_colours)(fragments, tile);
}

void split_pixels(const cv::Rect& box, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(split_pixels)(box, tile);
}

void cover(const TriangleSetup& setup, const Tile& tile, Fragments& fragments) {
  HWY_DYNAMIC_DISPATCH(cover)(setup, tile, fragments);
}

void keep_backed(const TriangleSetup& setup, float reach, const Tile& tile, Fragments& fragments) {
  HWY_DYNAMIC_DISPATCH(keep_backed)(setup, reach, tile, fragments);
}

void paint(const TriangleSetup& setup, const Fragments& fragments, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(paint)(setup, fragments, tile);
}

void mark_ink(const Dab& dab, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(mark_ink)(dab, tile);
}

void paint_ink(PackedColour colour, float lift, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(paint_ink)(colour, lift, tile);
}

void blend(std::span<const Veil> veils, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(blend)(veils, tile);
}

void resolve_tile(const Tile& tile, Image& canvas) {
  HWY_DYNAMIC_DISPATCH(resolve_tile)(tile, canvas);
}

}  // namespace pegbar::raster
#endif
