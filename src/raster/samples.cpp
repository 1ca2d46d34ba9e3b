#include "raster/samples.hpp"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {
namespace {

/// Ink reaches this many pixels outside its contour, so that no rim of colour shows where the edge was snapped.
constexpr float kInkSlack = 0.05F;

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
constexpr std::array<float, kTileSide> kWholeNumbers = whole_numbers();

/// Where the samples from `first` on lie, along one axis of the tile.
HWY_INLINE Floats sample_x(int column, int first) {
  return hn::Load(kFloats, &kSampleX[first]) + splat(kWholeNumbers[column]);
}

HWY_INLINE Floats sample_y(int row, int first) {
  return hn::Load(kFloats, &kSampleY[first]) + splat(kWholeNumbers[row]);
}

/// A triangle's depth over a tile.
struct Depth {
  LocalPlane plane;
  float farthest;
  float nearest;

  Depth(const TriangleSetup& setup, cv::Point origin)
      : plane(measured_from(origin, setup.depth)), farthest(setup.farthest), nearest(setup.nearest) {}

  [[nodiscard]] HWY_INLINE Floats at(Floats x, Floats y) const {
    return clamp(value_at(plane, x, y), farthest, nearest);
  }
};

/// The triangles on either side of an edge get exactly opposite values, however those round, and a tie goes to
/// just one: so every sample is in one of the two.
struct Side {
  LocalPlane plane;
  float threshold;

  Side(const Edge& edge, cv::Point origin)
      : plane{static_cast<float>(edge.per_x * kSubpixels), static_cast<float>(edge.per_y * kSubpixels),
              static_cast<float>(edge.at(std::int64_t{origin.x} * kSubpixels, std::int64_t{origin.y} * kSubpixels))},
        threshold(edge.owns_ties() ? -0.5F : 0.5F) {}

  [[nodiscard]] HWY_INLINE hn::Mask<FloatTag> holds(Floats x, Floats y) const {
    return value_at(plane, x, y) > splat(threshold);
  }

  /// Narrows each row's range of x to the part that may be on the inner side.
  HWY_INLINE void narrow(Floats rows, Floats& left, Floats& right) const {
    const Floats crossing = value_at(plane, splat(0), rows + splat(plane.per_y > 0 ? 1 : 0)) / splat(-plane.per_x);
    left = hn::IfThenElse(splat(plane.per_x) > splat(0), hn::Max(left, crossing), left);
    right = hn::IfThenElse(splat(plane.per_x) < splat(0), hn::Min(right, crossing), right);
  }
};

HWY_INLINE PackedColour premultiplied(const Pixel& pixel) {
  const auto packed = std::bit_cast<PackedColour>(pixel.val);
  const std::uint32_t alpha = packed >> 24;
  if (alpha == 255) return packed;
  if (alpha == 0) return 0;
  const auto scaled = [&](int channel) { return (pixel[channel] * alpha + 127) / 255 << 8 * channel; };
  return scaled(0) | scaled(1) | scaled(2) | alpha << 24;
}

void load_tile(const Image& canvas, Tile& tile) {
  const cv::Rect used = tile.used;
  for (int y = used.y; y < used.br().y; ++y) {
    const Pixel* row = &canvas(tile.origin + cv::Point(0, y));
    for (int x = used.x; x < used.br().x; ++x) {
      const Words colour =
          hn::Set(kWords, tile.premultiplied ? std::bit_cast<PackedColour>(row[x].val) : premultiplied(row[x]));
      for (int first = 0; first < kSamples; first += lanes()) {
        const int at = (y * kTileSide + x) * kSamples + first;
        hn::Store(colour, kWords, &tile.colour[at]);
        hn::Store(splat(kNoDepth), kFloats, &tile.depth[at]);
      }
    }
  }
  tile.inked.fill(0);
}

/// For each row of a box, from its first, the first and last columns that a triangle may touch.
struct Spans {
  alignas(64) std::array<std::int32_t, kTileSide> first;
  alignas(64) std::array<std::int32_t, kTileSide> last;

  HWY_INLINE Spans(const cv::Rect& box, const Side& a, const Side& b, const Side& c) {
    for (int row = 0; row < box.height; row += lanes()) {
      const Floats rows = hn::Iota(kFloats, 0) + splat(static_cast<float>(box.y + row));
      Floats left = splat(static_cast<float>(box.x));
      Floats right = splat(static_cast<float>(box.br().x - 1));
      a.narrow(rows, left, right);
      b.narrow(rows, left, right);
      c.narrow(rows, left, right);
      hn::Store(hn::ConvertTo(kInts, hn::Min(left, splat(kTileSide))), kInts, &first[row]);
      hn::Store(hn::ConvertTo(kInts, hn::Max(right, splat(-1))), kInts, &last[row]);
    }
  }
};

void cover(const TriangleSetup& setup, const Tile& tile, Fragments& fragments) {
  const cv::Rect box = tile.local(setup.box);
  const Side a(setup.edges[0], tile.origin);
  const Side b(setup.edges[1], tile.origin);
  const Side c(setup.edges[2], tile.origin);
  const Depth depth(setup, tile.origin);
  const Spans spans(box, a, b, c);
  int size = 0;
  for (int row = box.y; row < box.br().y; ++row) {
    for (int column = spans.first[row - box.y], last = spans.last[row - box.y]; column <= last; ++column) {
      const int pixel = row * kTileSide + column;
      unsigned coverage = 0;
      for (int first = 0; first < kSamples; first += lanes()) {
        const Floats x = sample_x(column, first);
        const Floats y = sample_y(row, first);
        const auto inside = hn::And(hn::And(a.holds(x, y), b.holds(x, y)), c.holds(x, y));
        const auto in_front = depth.at(x, y) >= hn::Load(kFloats, &tile.depth[pixel * kSamples + first]);
        coverage |= to_bits(hn::And(inside, in_front), first);
      }
      // Written always and kept sometimes, since a branch here could not be predicted.
      fragments.pixel[size] = pixel;
      fragments.coverage[size] = coverage;
      size += coverage != 0 ? 1 : 0;
    }
  }
  fragments.size = size;
}

void keep_backed(const TriangleSetup& setup, float reach, const Tile& tile, Fragments& fragments) {
  const Depth depth(setup, tile.origin);
  for (int i = 0; i < fragments.size; ++i) {
    const int pixel = fragments.pixel[i];
    unsigned backed = 0;
    for (int first = 0; first < kSamples; first += lanes()) {
      const Floats z = depth.at(sample_x(pixel % kTileSide, first), sample_y(pixel / kTileSide, first));
      backed |= to_bits(hn::Load(kFloats, &tile.depth[pixel * kSamples + first]) > z - splat(reach), first);
    }
    fragments.coverage[i] &= backed;
  }
}

void paint(const TriangleSetup& setup, const Fragments& fragments, Tile& tile) {
  const Depth depth(setup, tile.origin);
  const int size = fragments.size;
  for (int i = 0; i < size; ++i) {
    const int pixel = fragments.pixel[i];
    for (int first = 0; first < kSamples; first += lanes()) {
      const int at = pixel * kSamples + first;
      const auto mask = to_mask(fragments.coverage[i], first);
      const Floats z = depth.at(sample_x(pixel % kTileSide, first), sample_y(pixel / kTileSide, first));
      hn::Store(hn::IfThenElse(mask, z, hn::Load(kFloats, &tile.depth[at])), kFloats, &tile.depth[at]);
      store_colour(mask, hn::Set(kWords, fragments.colour[i]), &tile.colour[at]);
    }
  }
}

void mark_ink(const Dab& dab, Tile& tile) {
  const cv::Rect box = tile.local(dab.box());
  const Vec2 centre = dab.centre - Vec2(tile.origin.x, tile.origin.y);
  const Vec2 tangent(-dab.inward.y(), dab.inward.x());
  const LocalPlane across{dab.inward.x(), dab.inward.y(), -dab.inward.dot(centre)};
  const LocalPlane along{tangent.x(), tangent.y(), -tangent.dot(centre)};
  const Floats half_length = splat(dab.half_length);
  const Floats squared_radius = splat(square(dab.radius));
  const Floats floor = splat(dab.floor);
  for (int row = box.y; row < box.br().y; ++row) {
    for (int column = box.x; column < box.br().x; ++column) {
      const int pixel = row * kTileSide + column;
      for (int first = 0; first < kSamples; first += lanes()) {
        const Floats x = sample_x(column, first);
        const Floats y = sample_y(row, first);
        const Floats in = value_at(across, x, y);
        const Floats past_end = hn::ZeroIfNegative(hn::Abs(value_at(along, x, y)) - half_length);
        const auto under = hn::And(in > splat(-kInkSlack), in * in + past_end * past_end < squared_radius);
        const auto on_shape = hn::Load(kFloats, &tile.depth[pixel * kSamples + first]) > floor;
        tile.inked[pixel] |= to_bits(hn::And(under, on_shape), first);
      }
    }
  }
}

void paint_ink(PackedColour colour, float lift, Tile& tile) {
  for (int pixel = 0; pixel < kTilePixels; ++pixel) {
    if (tile.inked[pixel] == 0) continue;
    for (int first = 0; first < kSamples; first += lanes()) {
      const int at = pixel * kSamples + first;
      const auto mask = to_mask(tile.inked[pixel], first);
      hn::Store(hn::Load(kFloats, &tile.depth[at]) + hn::IfThenElseZero(mask, splat(lift)), kFloats, &tile.depth[at]);
      store_colour(mask, hn::Set(kWords, colour), &tile.colour[at]);
    }
    tile.inked[pixel] = 0;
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
    Pixel* row = &canvas(tile.origin + cv::Point(0, y));
    for (int x = used.x; x < used.br().x; ++x) {
      const int at = (y * kTileSide + x) * kSamples;
      const PackedColour colour = resolve_pixel(&tile.colour[at], tile.premultiplied);
      std::memcpy(row[x].val, &colour, sizeof colour);
    }
  }
}

}  // namespace
}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(load_tile);
HWY_EXPORT(cover);
HWY_EXPORT(keep_backed);
HWY_EXPORT(paint);
HWY_EXPORT(mark_ink);
HWY_EXPORT(paint_ink);
HWY_EXPORT(blend);
HWY_EXPORT(resolve_tile);

void load_tile(const Image& canvas, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(load_tile)(canvas, tile);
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
