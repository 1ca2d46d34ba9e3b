// The media that need no water.
#if defined(PEGBAR_PAINT_DRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_PAINT_DRY_INL
#undef PEGBAR_PAINT_DRY_INL
#else
#define PEGBAR_PAINT_DRY_INL
#endif

#include "paint/media/footprint-inl.hpp"
#include "paint/media/kernels.hpp"
#include "paint/media/scraper.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::paint::HWY_NAMESPACE {

/// The paint that a pixel takes, and by how much its colour is darker (under 0) or lighter.
struct Touch {
  Floats alpha;
  Floats shade;
};

class DryCoat {
 public:
  DryCoat(const Coat& coat, const CoatPiece& piece)
      : print_(coat, piece),
        coat_(coat),
        brush_(coat.trace.brush),

        texel_(coat.on.texel()),
        is_fill_(coat.trace.is_fill()) {
    if (brush_.medium == Medium::kScraperboard) cut_.fill(0);
    for (const int stamp : piece.stamps) press(coat.stamps[stamp], corner_of(piece.tile));
    if (brush_.medium == Medium::kScraperboard && is_fill_) {
      if (brush_.hatch.empty()) rule(45 + 70 * coat.trace.slant);
      for (const float degrees : brush_.hatch) rule(degrees);
    }
    feel_paper();
  }

  void lay(Tile& tile) const {
    const Medium medium = brush_.medium;
    const float presence = coat_.trace.presence;
    if (brush_.backing && medium != Medium::kEraser) {
      lay<&DryCoat::solid>(tile, coat_.on.paper, presence);
    }
    const float opacity = presence * brush_.opacity;
    if (medium == Medium::kPaintbrush) lay<&DryCoat::paintbrush>(tile, brush_.colour, presence);
    if (medium == Medium::kAirbrush) lay<&DryCoat::airbrush>(tile, brush_.colour, presence);
    if (medium == Medium::kScraperboard) lay<&DryCoat::scraper>(tile, brush_.colour, opacity);
    if (medium == Medium::kCrayon) lay<&DryCoat::crayon>(tile, brush_.colour, opacity);
    if (medium == Medium::kChalk) lay<&DryCoat::chalk>(tile, brush_.colour, opacity);
    if (medium == Medium::kBacking) lay<&DryCoat::solid>(tile, coat_.on.paper, opacity);
    if (medium == Medium::kEraser) erase(tile, opacity);
  }

 private:
  /// A stick's worn end leaves a few faint ridges, for which two waves serve in a fraction of the time of a pattern.
  void feel_ridges() {
    const auto wave = [](Floats turns) PEGBAR_INLINED { return hn::Abs(turns - hn::Round(turns)); };
    for_pixels(print_.touched, [&](int pixel) PEGBAR_INLINED {
      const Floats along = read(&print_.along[pixel]);
      const Floats across = read(&print_.across[pixel]);
      write(&streak_[pixel], 0.8F * (wave(0.21F * across + 0.003F * along) - wave(0.13F * across - 0.007F * along)));
    });
  }

  /// Looks up the paper and the streaks as finely as the medium shows them.
  void feel_paper() {
    using enum Medium;
    const Medium medium = brush_.medium;
    if (medium == kPaintbrush) print_.feel_streaks(is_fill_ ? 0.3F : 0.6F, streak_);
    if (medium == kCrayon) is_fill_ ? print_.feel_streaks(0.55F, streak_) : feel_ridges();
    if (medium == kChalk) print_.feel_streaks(is_fill_ ? 0.25F : 0.5F, streak_);
    if (medium == kAirbrush || medium == kCrayon) print_.feel(tooth(), 1.35F, height_);
    if (medium == kScraperboard || medium == kChalk) print_.feel(tooth(), 0.7F, height_);
    if (medium == kChalk) print_.feel(tooth(), 1.5F, dust_, true);
  }

  template <Touch (DryCoat::*Touching)(int) const>
  void lay(Tile& tile, const Vec3& colour, float opacity) const {
    Plane alphas;
    Plane shades;
    for_pixels(print_.touched, [&](int pixel) PEGBAR_INLINED {
      const auto [alpha, shade] = (this->*Touching)(pixel);
      write(&alphas[pixel], alpha);
      write(&shades[pixel], shade);
    });
    const std::array<Floats, 3> plain = splat_colour(colour);
    const std::array<Floats, 3> range = splat_colour(colour.cwiseProduct(Vec3::Ones() - colour));
    for_pixels(print_.touched, [&](int pixel) PEGBAR_INLINED {
      const Floats shade = read(&shades[pixel]);
      tint(tile, pixel, {plain[0] + shade * range[0], plain[1] + shade * range[1], plain[2] + shade * range[2]},
           opacity * read(&alphas[pixel]));
    });
  }

  void erase(Tile& tile, float opacity) const {
    for_pixels(print_.touched,
               [&](int pixel) PEGBAR_INLINED { thin_out(tile, pixel, 1 - opacity * solid(pixel).alpha); });
  }

  /// With its edge moved out by so many texels. A line that is thinner than a pixel is fainter.
  [[nodiscard]] HWY_INLINE Floats cover(int pixel, Floats ragged) const {
    const Floats radius = read(&print_.radius[pixel]);
    const Floats covered = print_.cover(read(&print_.depth[pixel]) + texel_ * ragged, radius);
    return is_fill_ ? covered : covered * clamp(2.5F * radius, 0, 1);
  }

  [[nodiscard]] HWY_INLINE Touch solid(int pixel) const { return {cover(pixel, splat(0)), splat(0)}; }

  [[nodiscard]] HWY_INLINE Touch paintbrush(int pixel) const {
    const Floats bristle = brush_.grain * read(&streak_[pixel]);
    const Floats covered = cover(pixel, is_fill_ ? splat(0) : 2.5F * bristle);
    // The bristles part more where the brush is light on the paper.
    const Floats parted = at_least((2.6F - 2 * read(&print_.pressure[pixel])) * (0 - bristle), 0);
    const Floats once = brush_.opacity * covered * at_least(1 - (is_fill_ ? 0.5F : 2.0F) * parted, 0);
    const Floats passes = print_.passes(pixel, covered);
    Floats bare = 1 - once;
    for (int pass = 1; pass < 4; ++pass) bare = bare * (1 - once * clamp(passes - static_cast<float>(pass), 0, 1));
    return {1 - bare, -1.6F * bristle};
  }

  [[nodiscard]] HWY_INLINE Touch airbrush(int pixel) const {
    const Floats spray = at_least(1.5F * brush_.grain * read(&height_[pixel]) + 1, 0);
    return {1 - decay(density_ * at_least(read(&print_.dose[pixel]), 0) * spray), splat(0)};
  }

  /// How hard a stick bears on the paper, from 0 up.
  [[nodiscard]] HWY_INLINE Floats bearing(int pixel, Floats covered) const {
    Floats bearing = read(&print_.pressure[pixel]) * (0.35F * print_.passes(pixel, covered) + 0.65F);
    if (brush_.profile.empty() || is_fill_) return bearing;
    const auto last = static_cast<float>(count(brush_.profile) - 1);
    const Floats side = texel_ * read(&print_.across[pixel]) / (read(&print_.radius[pixel]) + 1e-3F);
    const Floats place = clamp(last / 2 * (side + 1), 0, last);
    const auto value = [&](Floats index) HWY_ATTR {
      return hn::GatherIndex(kFloats, brush_.profile.data(), hn::ConvertTo(kInts, index));
    };
    return bearing * blend(value(place), value(clamp(place + 1, 0, last)), place - hn::Floor(place));
  }

  /// Wax catches on the paper's peaks, and is pressed down into its hollows.
  [[nodiscard]] HWY_INLINE Touch crayon(int pixel) const {
    const Floats peak = read(&height_[pixel]);
    const Floats streak = read(&streak_[pixel]);
    const Floats covered = cover(pixel, 3 * brush_.grain * peak);
    const Floats reached = bearing(pixel, covered) * (0.4F * covered + 0.6F);
    const Floats wax = 1.05F * reached + (2.5F * brush_.grain) * (peak + (is_fill_ ? 0.55F : 0.35F) * streak) - 0.06F;
    return {ease(wax) * clamp(2 * covered, 0, 1) * clamp(6 * reached, 0, 1), -0.7F * clamp(wax - 0.9F, -0.5F, 1)};
  }

  /// Chalk crumbles: its grains are coarser, it never quite covers, and dust lies round it.
  [[nodiscard]] HWY_INLINE Touch chalk(int pixel) const {
    const Floats peak = 0.45F * read(&height_[pixel]) + 0.85F * read(&dust_[pixel]);
    const Floats streak = read(&streak_[pixel]);
    const Floats covered = cover(pixel, 7 * brush_.grain * peak);
    const Floats bears = bearing(pixel, covered);
    const Floats grains =
        ease(0.85F * bears * (0.6F * covered + 0.4F) + (1.9F * brush_.grain) * (peak + 0.45F * streak) - 0.04F);
    const Floats dust =
        ease(1 / (8 * texel_) * read(&print_.depth[pixel]) + 0.6F) * clamp(bears, 0, 1) * (0.3F * peak + 0.2F);
    return {blend(dust, splat(0.96F), grains * clamp(2 * covered, 0, 1) * clamp(8 * bears, 0, 1)), splat(0)};
  }

  /// A fill is cut as ruled lines, which are the wider the harder it is pressed.
  void rule(float degrees) {
    const float pitch = std::max(4.0F, 5 * brush_.spacing * brush_.radius / coat_.on.grain);
    const Point turn = std::polar(1.0F, radians(degrees));
    const auto side = [&](int pixel) PEGBAR_INLINED {
      return turn.real() * read(&print_.v[pixel]) + turn.imag() * read(&print_.u[pixel]);
    };
    const auto run = [&](int pixel) PEGBAR_INLINED {
      return turn.real() * read(&print_.u[pixel]) - turn.imag() * read(&print_.v[pixel]);
    };
    Plane waver;
    Plane swell;
    const auto place = [&](int pixel) PEGBAR_INLINED {
      return 1 / pitch * side(pixel) + 0.8F * brush_.grain * read(&waver[pixel]);
    };
    look_up(
        tooth(), print_.touched,
        [&](int pixel) PEGBAR_INLINED { return std::pair(0.015F * run(pixel), 0.06F * side(pixel)); }, waver);
    look_up(
        tooth(), print_.touched,
        [&](int pixel) PEGBAR_INLINED { return std::pair(0.04F * run(pixel), 7 * hn::Floor(place(pixel))); }, swell);
    for_pixels(print_.touched, [&](int pixel) PEGBAR_INLINED {
      const Floats half = 0.36F * read(&print_.pressure[pixel]) * (2.2F * brush_.grain * read(&swell[pixel]) + 1);
      const Floats inside = pitch * texel_ * (half - hn::Abs(place(pixel) - hn::Floor(place(pixel)) - 0.5F));
      const Floats line = ease(0.75F / coat_.on.blur * inside + 0.5F) * clamp(2 * pitch * texel_ * half, 0, 1);
      write(&cut_[pixel], hn::Max(read(&cut_[pixel]), line * print_.cover(read(&print_.depth[pixel]), splat(0))));
    });
  }

  [[nodiscard]] HWY_INLINE Touch scraper(int pixel) const {
    Floats cut = clamp((is_fill_ ? 1 : 1.2F) * read(&cut_[pixel]), 0, 1);
    // A comb that is too fine to show its teeth is a needle.
    if (needle_ > 0) cut = blend(cut, cover(pixel, splat(0)), splat(needle_));
    // The ink flakes where the blade only grazes it.
    return {clamp(cut * (1.3F * brush_.grain * (2.5F - 2 * cut) * read(&height_[pixel]) + 1.05F), 0, 1), splat(0)};
  }

  void press(const Stamp& stamp, Point corner) {
    const Point centre = stamp.at - corner;
    const float radius = length(stamp.axis);
    const cv::Size size = stamp.tips[0]->size();
    const float middle = static_cast<float>(size.width) / 2;
    const Point step = std::conj(stamp.axis) * ((middle - 1) / (square(radius) + 1e-6F));
    const Blocks blocks = blocks_near(centre, centre, std::abs(stamp.axis.real()) + std::abs(stamp.axis.imag()));
    for (const int block : blocks) print_.touch(block);
    for_pixels(blocks, [&](int pixel) PEGBAR_INLINED {
      const Floats x = x_of(pixel) - centre.real();
      const float y = y_of(pixel) - centre.imag();
      const Taps taps(size, step.real() * x + (middle - step.imag() * y), step.imag() * x + (middle + step.real() * y));
      const Floats cut = blend(taps(*stamp.tips[0]), taps(*stamp.tips[1]), splat(stamp.share));
      write(&cut_[pixel], hn::Max(read(&cut_[pixel]), stamp.weight * cut));
    });
  }

  Footprint print_;
  Plane height_;
  Plane streak_;
  Plane dust_;
  Plane cut_;
  const Coat& coat_;
  const Brush& brush_;

  float texel_;
  bool is_fill_;
  float needle_ = is_fill_ || brush_.tips ? 0 : smoothstep(4.5F, 2.5F, brush_.radius / coat_.on.grain);
  float density_ = -std::log(1 - 0.99F * brush_.opacity);
};

inline void lay_coat(const CoatInTile& coat, Tile& tile) {
  DryCoat(*coat.coat, *coat.piece).lay(tile);
}

}  // namespace pegbar::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
