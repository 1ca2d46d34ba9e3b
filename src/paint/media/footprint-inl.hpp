// Where a coat lies in a tile, whatever its medium.
#if defined(PEGBAR_PAINT_FOOTPRINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_PAINT_FOOTPRINT_INL
#undef PEGBAR_PAINT_FOOTPRINT_INL
#else
#define PEGBAR_PAINT_FOOTPRINT_INL
#endif

#include "paint/media/coat.hpp"
#include "paint/media/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::paint::HWY_NAMESPACE {

inline Point corner_of(cv::Point tile) {
  return {static_cast<float>(tile.x * kTileSide), static_cast<float>(tile.y * kTileSide)};
}

/// The blocks of a tile that are within reach of a segment.
inline Blocks blocks_near(Point a, Point b, float reach) {
  Bounds box;
  box.extend(a, reach);
  box.extend(b, reach);
  const Point heading = direction(b - a);
  const bool is_level = std::abs(heading.imag()) < 0.01F;
  const float slope = is_level ? 0 : heading.real() / heading.imag();
  const float half = is_level ? 1e30F : reach / std::abs(heading.imag());
  HWY_ALIGN std::array<std::int32_t, kTileSide> firsts;
  HWY_ALIGN std::array<std::int32_t, kTileSide> ends;
  for (int row = 0; row < kTileSide; row += lanes()) {
    const Floats y = x_of(row);
    const Floats middle = slope * (y - a.imag()) + a.real();
    const auto index = [](Floats place)
                           PEGBAR_INLINED { return hn::ConvertTo(kInts, clamp(place + 0.5F, 0, kTileSide)); };
    const auto is_within = hn::And(y > splat(box.low.imag()), y < splat(box.high.imag()));
    hn::Store(index(at_least(middle - half, box.low.real())), kInts, &firsts[row]);
    hn::Store(index(hn::IfThenElseZero(is_within, hn::Min(middle + half, splat(box.high.real())))), kInts, &ends[row]);
  }
  Blocks blocks;
  for (int row = 0; row < kTileSide; ++row) {
    const int first = firsts[row] / kBlock;
    blocks.add(row * kTileSide + first * kBlock,
               ends[row] > firsts[row] ? (ends[row] + kBlock - 1) / kBlock - first : 0);
  }
  return blocks;
}

/// The share of a pixel that is painted, so far inside a line of some radius.
struct Edge {
  float blur;
  float softness;

  HWY_INLINE Floats operator()(Floats inside, Floats radius) const {
    return ease((inside + blur / 2) / (softness * radius + blur));
  }
};

/// For each pixel, what is so of the segment that it lies deepest in.
class Footprint {
 public:
  Footprint(const Coat& coat, const CoatPiece& piece)
      : edge_{coat.on.blur, is_wet(coat.trace.brush.medium) ? 0 : coat.trace.brush.softness},
        has_streaks_(coat.trace.brush.medium != Medium::kAirbrush),
        is_lone_(piece.segments.empty() || (count(piece.segments) == 1 && coat.segments[piece.segments[0]].rest == 0)) {
    for (const int number : piece.segments) {
      const Segment& segment = coat.segments[number];
      const bool is_first = number == piece.segments.front();
      if (!has_streaks_) {
        is_first ? add<true, true, false>(segment, piece.tile, coat)
                 : add<false, true, false>(segment, piece.tile, coat);
      } else if (is_lone_) {
        add<true, false, true>(segment, piece.tile, coat);
      } else {
        add<false, true, true>(segment, piece.tile, coat);
      }
    }
    if (coat.trace.is_fill()) fill(coat, piece.tile);
  }

  [[nodiscard]] HWY_INLINE Floats cover(Floats inside, Floats of_radius) const { return edge_(inside, of_radius); }

  /// How many times the line has passed over a pixel that it covers so much.
  [[nodiscard]] HWY_INLINE Floats passes(int pixel, Floats covered) const {
    if (is_lone_) return splat(1);
    // A bend adds a little on its inner side, which is not to count.
    return clamp(1.25F * (read(&dose[pixel]) / (covered + 0.02F)) - 0.5F, 1, 4);
  }

  /// A pattern on the paper, with so many of its texels to each of the paper's. Turned over, it serves as another.
  void feel(const Pattern& pattern, float fineness, Plane& found, bool turned_over = false) const {
    const Plane& x = turned_over ? v : u;
    const Plane& y = turned_over ? u : v;
    look_up(
        pattern, touched,
        [&](int pixel) PEGBAR_INLINED { return std::pair(fineness * read(&x[pixel]), fineness * read(&y[pixel])); },
        found);
  }

  /// The marks of bristles, or of the flaws in a stick, which run along a line.
  void feel_streaks(float fineness, Plane& found) const {
    look_up(
        tooth(), touched,
        [&](int pixel) PEGBAR_INLINED {
          const Floats run = read(&along[pixel]);
          return std::pair(0.035F * fineness * run, fineness * read(&across[pixel]) + 0.004F * run);
        },
        found);
  }

  HWY_INLINE void touch(int first) {
    if (!touched.touch(first)) return;
    for (int pixel = first; pixel < first + kBlock; pixel += lanes()) {
      write(&depth[pixel], splat(kOutside));
      for (Plane* plane : {&radius, &pressure, &u, &v, &along, &across, &dose}) write(&(*plane)[pixel], splat(0));
    }
  }

  Touched touched;
  Plane depth;  ///< Pixels inside its edge.
  Plane radius;
  Plane pressure;
  Plane u;  ///< The place on the paper.
  Plane v;
  Plane along;  ///< The place in the streaks, in texels.
  Plane across;
  Plane dose;  ///< The cover of every segment, summed over the share of its width that it runs for.

 private:
  static constexpr float kOutside = -1e3F;

  /// The integral of a bump that is a unit wide on each side.
  HWY_INLINE static Floats swept(Floats place) {
    const Floats x = clamp(place, -1, 1);
    return x * (0.75F - 0.25F * x * x);
  }

  /// The first has nothing under it to be compared with.
  template <bool kIsFirst, bool kIsDosed, bool kHasStreaks>
  void add(const Segment& segment, cv::Point tile, const Coat& coat) {
    const Node a = segment.from;
    const Node b = segment.to;
    const Point start = a.at - corner_of(tile);
    const float extent = length(b.at - a.at);
    const Point heading = direction(b.at - a.at);
    const float per_extent = 1 / (extent + 1e-6F);
    const float per_texel = 1 / coat.on.texel();
    const Point twist = segment.twist_from * heading;
    const Point twisting = segment.twist_to * heading - twist;
    const float rest = segment.rest;
    const Edge edge = edge_;
    // Far from both its ends, the whole width of the brush passes over each pixel.
    const float midway = dot(Point(kTileSide, kTileSide) / 2.0F - start, heading);
    const bool is_midway =
        std::min(midway, extent - midway) > std::max(a.radius, b.radius) + edge.blur + 0.71F * kTileSide;
    const Blocks blocks = blocks_near(start, start + b.at - a.at, std::max(a.radius, b.radius) + coat.margin);
    for (const int block : blocks) kIsFirst ? void(touched.touch(block)) : touch(block);
    for_pixels(blocks, [&](int pixel) PEGBAR_INLINED {
      const float y = y_of(pixel) - start.imag();
      const Floats x = x_of(pixel) - start.real();
      const Floats ahead = heading.real() * x + heading.imag() * y;
      const Floats aside = heading.real() * y - heading.imag() * x;
      const Floats t = clamp(per_extent * ahead, 0, 1);
      const Floats beyond = ahead - extent * t;
      const Floats width = (b.radius - a.radius) * t + a.radius;
      const Floats inside = width - (is_midway ? hn::Abs(aside) : hn::Sqrt(beyond * beyond + aside * aside));
      const Floats weight = (b.pressure - a.pressure) * t + a.pressure;
      Floats given = splat(0);
      if constexpr (kIsDosed) {
        given = edge(width - hn::Abs(aside), width);
        if (!is_midway) {
          const Floats outer = width + edge.blur / 2;
          const Floats per_chord = splat(1) / hn::Sqrt(at_least(outer * outer - aside * aside, 0.01F));
          given = given * (swept(ahead * per_chord) - swept((ahead - extent) * per_chord));
        }
        if (rest > 0) given = given + rest * edge(inside, width);
        if constexpr (!kHasStreaks) given = given * weight;
      }
      write(&dose[pixel], kIsFirst ? given : read(&dose[pixel]) + given);

      const auto is_deeper = inside > (kIsFirst ? inside : read(&depth[pixel]));
      const auto keep = [&](Plane& plane, Floats value) PEGBAR_INLINED {
        write(&plane[pixel], kIsFirst ? value : hn::IfThenElse(is_deeper, value, read(&plane[pixel])));
      };
      const Floats turn_x = twisting.real() * t + twist.real();
      const Floats turn_y = twisting.imag() * t + twist.imag();
      keep(depth, inside);
      keep(radius, width);
      keep(u, (b.paper - a.paper).real() * t + a.paper.real() + (turn_x * beyond - turn_y * aside));
      keep(v, (b.paper - a.paper).imag() * t + a.paper.imag() + (turn_y * beyond + turn_x * aside));
      if constexpr (kHasStreaks) {
        keep(pressure, weight);
        keep(along, (b.along - a.along) * t + a.along + per_texel * beyond);
        keep(across, per_texel * aside);
      }
    });
  }

  void fill(const Coat& coat, cv::Point tile) {
    const std::array<std::uint64_t, kTileSide + 2> inside = inside_of(coat, tile);
    const float fringe = coat.inside.radius;
    const Floats deepest = splat(fringe + coat.margin + edge_.blur);
    for (int row = 0; row < kTileSide; ++row) {
      // Where one outline runs inside another it is no edge.
      const std::uint64_t upright = inside[row] & inside[row + 1] & inside[row + 2];
      const auto core = static_cast<std::uint32_t>(upright & upright >> 1 & upright >> 2);
      const auto within = static_cast<std::uint32_t>(inside[row + 1] >> 1);
      for (int column = 0; column < kTileSide; column += kBlock) {
        if ((within >> column & 0xFF) == 0) continue;
        const int first = row * kTileSide + column;
        touch(first);
        for (int lane = 0; lane < kBlock; lane += lanes()) {
          const Floats outside = read(&depth[first + lane]);
          const Floats signed_depth =
              hn::IfThenElse(bits(within >> (column + lane)), hn::Min(2 * fringe - outside, deepest), outside);
          write(&depth[first + lane], hn::IfThenElse(bits(core >> (column + lane)), deepest, signed_depth));
        }
      }
    }
    lay_paper(coat, tile);
  }

  HWY_INLINE static hn::Mask<FloatTag> bits(std::uint32_t from_first_lane) {
    const auto byte = static_cast<std::uint8_t>(from_first_lane);
    const std::array<std::uint8_t, 8> bytes{byte};
    return hn::LoadMaskBits(kFloats, bytes.data());
  }

  void lay_paper(const Coat& coat, cv::Point tile) {
    constexpr int kStep = Coat::kGridStep;
    const cv::Point origin = (tile - coat.grid_tiles.tl()) * (kTileSide / kStep);
    // A hand shades up to the right, and turns a brush more freely than a stick.
    const Brush& brush = coat.trace.brush;
    const float freedom = brush.medium == Medium::kCrayon || brush.medium == Medium::kChalk ? 25 : 70;
    const Point heading =
        std::polar(1.0F, -radians(brush.hatch.empty() ? 45 + freedom * coat.trace.slant : brush.hatch[0]));
    for (const int first : touched) {
      const int row = first / kTileSide;
      const cv::Vec2f* const upper = &coat.grid(origin.y + row / kStep, origin.x + first % kTileSide / kStep);
      const cv::Vec2f* const lower = upper + coat.grid.cols;
      const float down = (static_cast<float>(row % kStep) + 0.5F) / kStep;
      for (int pixel = first; pixel < first + kBlock; pixel += lanes()) {
        const Floats right = 1.0F / kStep * x_of(pixel % kStep);
        const auto paper = [&](int axis) PEGBAR_INLINED {
          return blend(splat(mix(upper[0][axis], lower[0][axis], down)),
                       splat(mix(upper[1][axis], lower[1][axis], down)), right);
        };
        const Floats x = paper(0);
        const Floats y = paper(1);
        write(&u[pixel], x);
        write(&v[pixel], y);
        write(&along[pixel], heading.real() * x + heading.imag() * y);
        write(&across[pixel], heading.real() * y - heading.imag() * x);
        write(&radius[pixel], splat(coat.inside.radius));
        write(&pressure[pixel], splat(coat.inside.pressure));
        write(&dose[pixel],
              has_streaks_ ? splat(0) : coat.inside.pressure * cover(read(&depth[pixel]), splat(coat.inside.radius)));
      }
    }
  }

  Edge edge_;
  bool has_streaks_;  ///< An airbrush has none, and its pressure is in its dose.
  bool is_lone_;      ///< One segment with no rest cannot pass over anything twice.
};

/// Lays a colour over pixels of a tile.
HWY_INLINE void tint(Tile& tile, int pixel, const std::array<Floats, 3>& colour, Floats alpha) {
  for (int channel = 0; channel < 3; ++channel) {
    for (float* const under : {&tile.on_black[channel][pixel], &tile.on_white[channel][pixel]}) {
      write(under, blend(read(under), colour[channel], alpha));
    }
  }
}

HWY_INLINE std::array<Floats, 3> splat_colour(const Vec3& colour) {
  return {splat(colour.x()), splat(colour.y()), splat(colour.z())};
}

}  // namespace pegbar::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
