// Which samples a triangle is seen at. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_COVERAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_COVERAGE_INL
#undef PEGBAR_RASTER_COVERAGE_INL
#else
#define PEGBAR_RASTER_COVERAGE_INL
#endif

#include "raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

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

inline void clear_depths(Tile& tile) {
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

inline bool claim_samples(const TriangleSetup& setup, Tile& tile, Claim& claim, std::vector<Share>& shares) {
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

inline DepthRange seen_depths(const Tile& tile) {
  Floats farthest = splat(-kNoDepth);
  Floats nearest = splat(kNoDepth);
  for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
    farthest = hn::Min(farthest, hn::Load(kFloats, &tile.farthest[pixel]));
    nearest = hn::Max(nearest, hn::Load(kFloats, &tile.nearest[pixel]));
  }
  return {hn::GetLane(hn::MinOfLanes(kFloats, farthest)), hn::GetLane(hn::MaxOfLanes(kFloats, nearest))};
}

inline void cover(const TriangleSetup& setup, const Tile& tile, Fragments& fragments) {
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

inline void keep_backed(const TriangleSetup& setup, float reach, const Tile& tile, Fragments& fragments) {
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

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
