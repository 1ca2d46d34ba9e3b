#include "raster/samples.hpp"

#include <bit>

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

HWY_INLINE Floats depth_at(const TileDepth& depth, Floats x, Floats y) {
  return clamp(value_at(depth.plane, x, y), depth.farthest, depth.nearest);
}

/// The most that a plane differs over a pixel from its value at the centre.
HWY_INLINE float half_range(const LocalPlane& plane) {
  return (std::abs(plane.per_x) + std::abs(plane.per_y)) / 2;
}

/// The triangles on either side of an edge get exactly opposite values, however those round, and a tie goes to
/// just one: so every sample is in one of the two.
struct Side {
  LocalPlane plane;
  float threshold;
  HWY_ALIGN std::array<float, kSamples> rises;  ///< From a pixel's corner to each sample.

  HWY_INLINE Side(const Edge& edge, cv::Point origin)
      : plane{static_cast<float>(edge.per_x * kSubpixels), static_cast<float>(edge.per_y * kSubpixels),
              static_cast<float>(edge.at(std::int64_t{origin.x} * kSubpixels, std::int64_t{origin.y} * kSubpixels))},
        threshold(edge.owns_ties() ? -0.5F : 0.5F) {
    for (int first = 0; first < kSamples; first += lanes()) {
      hn::Store(splat(plane.per_x) * hn::Load(kFloats, &kSampleX[first]) +
                    splat(plane.per_y) * hn::Load(kFloats, &kSampleY[first]),
                kFloats, &rises[first]);
    }
  }

  /// For the samples from `first` on, of a pixel at whose corner it has this value.
  [[nodiscard]] HWY_INLINE hn::Mask<FloatTag> holds(Floats at_corner, int first) const {
    return at_corner + hn::Load(kFloats, &rises[first]) > splat(threshold);
  }

  [[nodiscard]] HWY_INLINE Floats at_corner(int column, int row) const {
    return value_at(plane, splat(kWholeNumbers[column]), splat(kWholeNumbers[row]));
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

void split_pixels(const cv::Rect& box, Tile& tile) {
  for (int row = box.y; row < box.br().y; ++row) split_row(row, columns_between(box.x, box.br().x), tile);
}

void clear_depths(Tile& tile) {
  tile.split.fill(0);
  tile.surface.fill(0);
  tile.farthest.fill(kNoDepth);
  tile.nearest.fill(kNoDepth);
  tile.planes.resize(1);
}

/// Draws the depth of one triangle: a vector of whole pixels at a time, and then the samples of those in doubt.
class Claimant {
 public:
  HWY_INLINE Claimant(const TriangleSetup& setup, Tile& tile)
      : tile_(tile),
        a_(setup.edges[0], tile.origin),
        b_(setup.edges[1], tile.origin),
        c_(setup.edges[2], tile.origin),
        depth_(setup, tile.origin) {}

  /// Takes the pixels that it wholly covers and is wholly in front of, from a column on. Gives the bits of those, and
  /// of the rest that it may touch.
  [[nodiscard]] HWY_INLINE std::pair<unsigned, unsigned> take_pixels(int row, int column, int end) const {
    const Floats x = hn::Iota(kFloats, 0.5F) + splat(kWholeNumbers[column]);
    const Floats y = splat(kWholeNumbers[row] + 0.5F);
    const Floats a = value_at(a_.plane, x, y);
    const Floats b = value_at(b_.plane, x, y);
    const Floats c = value_at(c_.plane, x, y);
    const Floats a_reach = splat(half_range(a_.plane));
    const Floats b_reach = splat(half_range(b_.plane));
    const Floats c_reach = splat(half_range(c_.plane));
    auto touches =
        hn::And(hn::Min(hn::Min(a + a_reach, b + b_reach), c + c_reach) > splat(0), x < splat(static_cast<float>(end)));

    const int pixel = row * kTileSide + column;
    const Floats middle = value_at(depth_.plane, x, y);
    const Floats far = clamp(middle - splat(half_range(depth_.plane)), depth_.farthest, depth_.nearest);
    const Floats near = clamp(middle + splat(half_range(depth_.plane)), depth_.farthest, depth_.nearest);
    const Floats held_far = hn::LoadU(kFloats, &tile_.farthest[pixel]);
    const Floats held_near = hn::LoadU(kFloats, &tile_.nearest[pixel]);
    touches = hn::And(touches, near >= held_far);
    const auto covers = hn::Min(hn::Min(a - a_reach, b - b_reach), c - c_reach) > splat(0);
    const auto takes = hn::And(hn::And(touches, covers), far >= held_near);
    hn::StoreU(hn::IfThenElse(touches, hn::Max(near, held_near), held_near), kFloats, &tile_.nearest[pixel]);
    hn::StoreU(hn::IfThenElse(takes, far, held_far), kFloats, &tile_.farthest[pixel]);
    const Ints held = hn::LoadU(kInts, &tile_.surface[pixel]);
    hn::StoreU(hn::IfThenElse(hn::RebindMask(kInts, takes), hn::Set(kInts, plane_), held), kInts,
               &tile_.surface[pixel]);
    return {to_bits(takes, 0) << column, to_bits(hn::AndNot(takes, touches), 0) << column};
  }

  /// The pixel must have depths for its samples.
  [[nodiscard]] HWY_INLINE unsigned take_samples(int row, int column) const {
    const int pixel = row * kTileSide + column;
    unsigned coverage = 0;
    Floats farthest = splat(-kNoDepth);
    const Floats a = a_.at_corner(column, row);
    const Floats b = b_.at_corner(column, row);
    const Floats c = c_.at_corner(column, row);

    for (int first = 0; first < kSamples; first += lanes()) {
      const Floats x = sample_x(column, first);
      const Floats y = sample_y(row, first);
      const Floats z = depth_at(depth_, x, y);
      const Floats held = hn::Load(kFloats, &tile_.depth[pixel * kSamples + first]);
      const auto takes =
          hn::And(hn::And(a_.holds(a, first), b_.holds(b, first)), hn::And(c_.holds(c, first), z >= held));
      const Floats kept = hn::IfThenElse(takes, z, held);
      hn::Store(kept, kFloats, &tile_.depth[pixel * kSamples + first]);
      farthest = hn::Min(farthest, kept);
      coverage |= to_bits(takes, first);
    }
    tile_.farthest[pixel] = hn::GetLane(hn::MinOfLanes(kFloats, farthest));
    return coverage;
  }

  [[nodiscard]] HWY_INLINE Spans spans_in(const cv::Rect& box) const { return {box, a_, b_, c_}; }
  [[nodiscard]] HWY_INLINE const TileDepth& depth() const { return depth_; }

 private:
  Tile& tile_;
  Side a_, b_, c_;
  TileDepth depth_;
  int plane_ = count(tile_.planes);
};

bool claim_samples(const TriangleSetup& setup, Tile& tile, Claim& claim, std::vector<Share>& shares) {
  const cv::Rect box = tile.local(setup.box);
  const Claimant claimant(setup, tile);
  const Spans spans = claimant.spans_in(box);
  PixelSet doubts;
  std::uint32_t any_whole = 0;
  for (int row = box.y; row < box.br().y; ++row) {
    claim.whole[row] = doubts[row] = 0;
    for (int column = spans.first[row - box.y], end = spans.last[row - box.y] + 1; column < end; column += lanes()) {
      const auto [taken, in_doubt] = claimant.take_pixels(row, column, end);
      claim.whole[row] |= taken;
      doubts[row] |= in_doubt;
    }
    tile.split[row] &= ~claim.whole[row];
    any_whole |= claim.whole[row];
  }
  std::array<Share, kTilePixels + 1> found;
  std::size_t size = 0;
  for (int row = box.y; row < box.br().y; ++row) {
    for (std::uint32_t left = doubts[row] & ~tile.split[row]; left != 0; left &= left - 1)
      spread_depth(row, std::countr_zero(left), tile);
    tile.split[row] |= doubts[row];
    for (std::uint32_t left = doubts[row]; left != 0; left &= left - 1) {
      const unsigned coverage = claimant.take_samples(row, std::countr_zero(left));
      // Written always and kept sometimes, since a branch here could not be predicted.
      found[size] = {static_cast<std::uint16_t>(row * kTileSide + std::countr_zero(left)),
                     static_cast<Coverage>(coverage)};
      size += coverage != 0 ? 1 : 0;
    }
  }
  claim.top = box.y;
  claim.bottom = any_whole != 0 ? box.br().y : box.y;
  claim.first = shares.size();
  shares.append_range(std::span(found).first(size));
  claim.end = shares.size();
  if (any_whole != 0) tile.planes.push_back(claimant.depth());
  return any_whole != 0 || size > 0;
}

DepthRange seen_depths(const Tile& tile) {
  Floats farthest = splat(-kNoDepth);
  Floats nearest = splat(kNoDepth);
  for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
    farthest = hn::Min(farthest, hn::Load(kFloats, &tile.farthest[pixel]));
    nearest = hn::Max(nearest, hn::Load(kFloats, &tile.nearest[pixel]));
  }
  return {hn::GetLane(hn::MinOfLanes(kFloats, farthest)), hn::GetLane(hn::MaxOfLanes(kFloats, nearest))};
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

void cover(const TriangleSetup& setup, const Tile& tile, Fragments& fragments) {
  const cv::Rect box = tile.local(setup.box);
  const Side a(setup.edges[0], tile.origin);
  const Side b(setup.edges[1], tile.origin);
  const Side c(setup.edges[2], tile.origin);
  const TileDepth depth(setup, tile.origin);
  const Spans spans(box, a, b, c);
  int size = 0;
  for (int row = box.y; row < box.br().y; ++row) {
    for (int column = spans.first[row - box.y], last = spans.last[row - box.y]; column <= last; ++column) {
      const int pixel = row * kTileSide + column;
      unsigned coverage = 0;
      for (int first = 0; first < kSamples; first += lanes()) {
        const Floats x = sample_x(column, first);
        const Floats y = sample_y(row, first);
        const auto inside =
            hn::And(hn::And(a.holds(a.at_corner(column, row), first), b.holds(b.at_corner(column, row), first)),
                    c.holds(c.at_corner(column, row), first));
        const auto in_front = depth_at(depth, x, y) >= hn::Load(kFloats, &tile.depth[pixel * kSamples + first]);
        coverage |= to_bits(hn::And(inside, in_front), first);
      }
      // Written always and kept sometimes, since a branch here could not be predicted.
      fragments.pixel[size] = pixel;
      fragments.coverage[size] = coverage;
      size += coverage != 0 ? 1 : 0;
    }
  }
  fragments.size = size;
  fragments.whole = 0;
}

void keep_backed(const TriangleSetup& setup, float reach, const Tile& tile, Fragments& fragments) {
  const TileDepth depth(setup, tile.origin);
  for (int i = 0; i < fragments.size; ++i) {
    const int pixel = fragments.pixel[i];
    unsigned backed = 0;
    for (int first = 0; first < kSamples; first += lanes()) {
      const Floats z = depth_at(depth, sample_x(pixel % kTileSide, first), sample_y(pixel / kTileSide, first));
      backed |= to_bits(hn::Load(kFloats, &tile.depth[pixel * kSamples + first]) > z - splat(reach), first);
    }
    fragments.coverage[i] &= backed;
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
    // The half capsule fills little of its box, so the pixels' centres are tried first.
    std::uint32_t near = 0;
    for (int column = box.x; column < box.br().x; column += lanes()) {
      const Floats x = hn::Iota(kFloats, 0.5F) + splat(kWholeNumbers[column]);
      const Floats y = splat(kWholeNumbers[row] + 0.5F);
      const Floats in = value_at(across, x, y);
      const Floats inner = hn::ZeroIfNegative(in - splat(half_range(across)));
      const Floats past_end =
          hn::ZeroIfNegative(hn::Abs(value_at(along, x, y)) - splat(dab.half_length + half_range(along)));
      near |= to_bits(hn::And(in > splat(-kInkSlack - half_range(across)),
                              inner * inner + past_end * past_end < squared_radius),
                      0)
              << column;
    }
    near &= columns_between(box.x, box.br().x);
    split_row(row, near, tile);
    tile.ink_marks[row] |= near;
    for (; near != 0; near &= near - 1) {
      const int column = std::countr_zero(near);
      const int pixel = row * kTileSide + column;
      if (tile.inked[pixel] == 0xFFFF) continue;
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
  for (int row = 0; row < kTileSide; ++row) {
    for (std::uint32_t left = std::exchange(tile.ink_marks[row], 0); left != 0; left &= left - 1) {
      const int pixel = row * kTileSide + std::countr_zero(left);
      const Coverage inked = std::exchange(tile.inked[pixel], 0);
      for (int first = 0; first < kSamples; first += lanes()) {
        const int at = pixel * kSamples + first;
        const auto mask = to_mask(inked, first);
        hn::Store(hn::Load(kFloats, &tile.depth[at]) + hn::IfThenElseZero(mask, splat(lift)), kFloats, &tile.depth[at]);
        const Words ink = hn::Set(kWords, colour);
        store_colour(mask,
                     colour >> 24 == 255 ? ink : laid_over(BlendMode::kNormal, ink, hn::Load(kWords, &tile.colour[at])),
                     &tile.colour[at]);
      }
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
