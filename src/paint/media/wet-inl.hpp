// Watercolour, gouache and ink: loading the paper, the flow of the water, and the colour that it leaves.
#if defined(PEGBAR_PAINT_WET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_PAINT_WET_INL
#undef PEGBAR_PAINT_WET_INL
#else
#define PEGBAR_PAINT_WET_INL
#endif

#include "paint/media/footprint-inl.hpp"
#include "paint/media/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::paint::HWY_NAMESPACE {

// Together these two keep a cell from giving more than it has, whatever the settings.
inline constexpr float kFastestFlow = 0.44F;
inline constexpr float kMixing = 0.04F;

inline constexpr float kGravity = 0.33F;
inline constexpr float kMomentum = 0.88F;  // The share of its speed that deep water keeps at a step.
inline constexpr float kSoaking = 0.12F;
inline constexpr float kSettling = 0.012F;
inline constexpr float kLifting = 0.25F;  // Of what has settled, under water that moves a cell a step.

/// The share of a cell that is wet because the paper is so damp.
HWY_INLINE Floats seeped(Floats damp) {
  return ease(9 * damp - 0.35F);
}

inline void load_puddle(const Coat& coat, const CoatPiece& piece, const Pigment& amounts, Puddle& puddle) {
  const Footprint print(coat, piece);
  const Brush& brush = coat.trace.brush;
  const bool is_gouache = brush.medium == Medium::kGouache;
  const float water = 0.25F + 5 * brush.water * square(brush.water);
  const float unevenness = is_gouache ? 0.3F : 1.1F;
  Plane pools;
  Plane heights;
  Plane patches;
  Plane blotches;
  Plane threads;
  print.feel(cloud(), 0.4F, pools);
  print.feel(tooth(), 0.36F, heights);
  print.feel(tooth(), 0.17F, patches, true);
  print.feel(cloud(), 1.3F, blotches, true);
  print.feel(fibres(), 0.5F, threads);
  for (const int first : print.touched) {
    const int start =
        (piece.tile.y * kTileSide + first / kTileSide) * puddle.stride + piece.tile.x * kTileSide + first % kTileSide;
    puddle.touch(start);
    for (int lane = 0; lane < kBlock; lane += lanes()) {
      const int pixel = first + lane;
      const auto cell = [&](int field) { return puddle.field(field) + start + lane; };
      const Floats depth = read(&print.depth[pixel]);

      const Floats covered = print.cover(depth, splat(0));
      const Floats amount = coat.trace.presence * covered * clamp(print.passes(pixel, covered), 1, 1.6F);
      const Floats pool = read(&pools[pixel]);
      const Floats load = amount * (0.45F * read(&print.pressure[pixel]) + 0.55F) * at_least(unevenness * pool + 1, 0);
      write(cell(Puddle::kArea), hn::Max(read(cell(Puddle::kArea)), coat.trace.presence * covered));
      write(cell(Puddle::kWater), read(cell(Puddle::kWater)) + water * amount * (0.8F * pool + 1));
      for (int pigment = 0; pigment < puddle.pigments; ++pigment) {
        write(cell(Puddle::floating(pigment)), read(cell(Puddle::floating(pigment))) + amounts[pigment] * load);
      }

      // The paper is that of the first stroke over a cell, or else of the nearest.
      const Floats near = hn::Min(depth, splat(1)) + Puddle::kFarOutside;
      const Floats owned = clamp(near - read(cell(Puddle::kNear)), 0, 1);
      write(cell(Puddle::kNear), hn::Max(near, read(cell(Puddle::kNear))));
      if (hn::AllTrue(kFloats, owned == splat(0))) continue;
      const auto take = [&](int field, Floats value)
                            HWY_ATTR { write(cell(field), blend(read(cell(field)), value, owned)); };
      const Floats height = read(&heights[pixel]);
      const Floats sizing = read(&patches[pixel]) + 0.8F * read(&blotches[pixel]);
      const Floats thread = ease(2.6F * read(&threads[pixel]) + 0.4F);
      take(Puddle::kBed, 0.3F * brush.grain * height);
      take(Puddle::kDrag, at_least(3.4F * sizing + (is_gouache ? 6.0F : 1.05F), 0.12F));
      take(Puddle::kSettle, kSettling * at_least(1 - 4 * brush.grain * height, 0));
      take(Puddle::kPorous, splat(brush.bleed));
      take(Puddle::kWick, (0.44F * thread + 0.02F) * clamp(0.5F * (depth + coat.margin) - 0.5F, 0, 1));
    }
  }
}

/// The shallow water equation for momentum: water runs down the slope of its surface, against the paper's drag.
inline void push_water(Puddle& puddle, std::span<const int> blocks) {
  const std::array nexts{1, puddle.stride};
  const auto fields = puddle.fields();
  for (const int first : blocks) {
    for (int cell = first; cell < first + kBlock; cell += lanes()) {
      const auto at = [&](int field, int step = 0) PEGBAR_INLINED { return read(fields[field] + cell + step); };
      const Floats here = at(Puddle::kWet);
      const Floats per_here = splat(1) / (here + 1e-4F);
      const Floats depth_here = at(Puddle::kWater) * per_here;
      std::array<Floats, 2> per_there{};
      std::array<Floats, 2> speeds{};
      std::array<Floats, 2> mixing{};
      for (int way = 0; way < 2; ++way) {
        const int next = nexts[way];
        per_there[way] = splat(1) / (at(Puddle::kWet, next) + 1e-4F);
        const Floats depth_there = at(Puddle::kWater, next) * per_there[way];
        const Floats depth = hn::Max(depth_here, depth_there);
        const Floats fall = depth_here - depth_there + at(Puddle::kBed) - at(Puddle::kBed, next);
        const Floats held = at(Puddle::kDrag) * at(Puddle::kDrag, next);
        const Floats freedom = depth * depth / ((depth * depth + held + 1e-4F) * (depth + 0.2F));
        speeds[way] = freedom * (kMomentum * (depth + 0.2F) * at(Puddle::kSpeed + way) + kGravity * fall);
        mixing[way] = kMixing * freedom * depth;
      }
      // The limit is the same in every direction, or a bloom would be square.
      const Floats brake =
          splat(kFastestFlow) / hn::Sqrt(at_least(speeds[0] * speeds[0] + speeds[1] * speeds[1], square(kFastestFlow)));
      for (int way = 0; way < 2; ++way) {
        const Floats speed = brake * speeds[way];
        const Floats open = hn::Min(here, at(Puddle::kWet, nexts[way]));
        write(fields[Puddle::kSpeed + way] + cell, speed);
        write(fields[Puddle::kGive + way] + cell, (at_least(speed, 0) + mixing[way]) * open * per_here);
        write(fields[Puddle::kTake + way] + cell, (at_least(0 - speed, 0) + mixing[way]) * open * per_there[way]);
      }
    }
  }
}

/// Whatever leaves a cell enters its neighbour, so no pigment is made or lost.
inline void carry_pigment(Puddle& puddle, std::span<const int> blocks, int down) {
  const int next = down == 0 ? 1 : puddle.stride;
  const auto fields = puddle.fields();
  const int pigments = puddle.pigments;
  for (const int first : blocks) {
    for (int cell = first; cell < first + kBlock; cell += lanes()) {
      const auto at = [&](int field, int step = 0) PEGBAR_INLINED { return read(fields[field] + cell + step); };
      const Floats from_before = at(Puddle::kGive + down, -next);
      const Floats from_after = at(Puddle::kTake + down);
      const Floats kept = 1 - at(Puddle::kGive + down) - at(Puddle::kTake + down, -next);
      const auto carried = [&](int field) PEGBAR_INLINED {
        return kept * at(field + down) + from_before * at(field + down, -next) + from_after * at(field + down, next);
      };
      const auto set = [&](int field, Floats value) PEGBAR_INLINED { write(fields[field] + cell, value); };

      const int old_damp = Puddle::kDamp + down;
      const auto wicked = [&](int step) PEGBAR_INLINED {
        return hn::Min(at(Puddle::kWick), at(Puddle::kWick, step)) * (at(old_damp, step) - at(old_damp));
      };
      const Floats damp = at(old_damp) + wicked(next) + wicked(-next);
      const Floats water = carried(Puddle::kWater) * (1 - at(Puddle::kDrying));
      const Floats porous = at(Puddle::kPorous);
      const Floats soaked = kSoaking * porous * porous * hn::Min(water, splat(2)) * at_least(1 - damp, 0);
      set(Puddle::kWater + 1 - down, water - soaked);
      set(Puddle::kDamp + 1 - down, damp + soaked);
      if (down == 1) set(Puddle::kWet, hn::Max(at(Puddle::kArea), seeped(damp)));

      const Floats settling = at(Puddle::kSettle);
      const Floats lifting = kLifting * hn::Abs(at(Puddle::kSpeed + down));
      for (int pigment = 0; pigment < pigments; ++pigment) {
        const Floats floating = carried(Puddle::floating(pigment));
        const Floats settled = at(Puddle::settled(pigment));
        const Floats sinking = settling * floating - lifting * settled;
        set(Puddle::floating(pigment) + 1 - down, floating - sinking);
        set(Puddle::settled(pigment), settled + sinking);
      }
    }
  }
}

/// What is too fine for the water's cells: the edge of a wash, its smallest grains, and the marks of bristles.
class Glaze {
 public:
  void add(const CoatInTile& placed, Tile& tile) {
    const Coat& coat = *placed.coat;
    const Brush& brush = coat.trace.brush;
    const Footprint print(coat, *placed.piece);
    const bool is_gouache = brush.medium == Medium::kGouache;
    const bool is_fill = coat.trace.is_fill();
    Plane heights;
    Plane streaks;
    Plane swells;
    Plane ripples;
    Plane threads;
    print.feel(tooth(), 1.1F, heights);
    print.feel_streaks(is_fill ? 0.4F : 0.7F, streaks);
    print.feel(tooth(), 0.16F, swells);
    print.feel(tooth(), 0.3F, ripples, true);
    if (brush.bleed > 0.1F) print.feel(fibres(), 1.3F, threads);
    for (const int first : print.touched) {
      touch(first);
      for (int pixel = first; pixel < first + kBlock; pixel += lanes()) {
        const Floats depth = read(&print.depth[pixel]);
        const Floats height = read(&heights[pixel]);
        const Floats streak = read(&streaks[pixel]);
        const Floats wander = 3.5F * read(&swells[pixel]) + 1.5F * height;
        Floats covered = print.cover(depth + coat.on.texel() * clamp(wander, -2, 2), splat(0));
        // A brush that is light on the paper, and has little water, skips its hollows.
        const Floats fullness = 2.4F * read(&print.pressure[pixel]) + (2.5F * brush.water - 0.1F);
        covered = coat.trace.presence * covered * ease(fullness + 2.2F * (height + streak));
        if (brush.backing) tint(tile, pixel, splat_colour(coat.on.paper), covered);
        const Floats near = hn::Min(depth, splat(1));
        const Floats owned = hn::Max(clamp(near - read(&near_[pixel]), 0, 1), is_gouache ? covered : splat(0));
        write(&near_[pixel], hn::Max(near, read(&near_[pixel])));
        write(&cover_[pixel], hn::Max(covered, read(&cover_[pixel])));
        const Floats grains = is_gouache ? 3.2F * streak + 0.7F * height : -1.1F * height;
        write(&grains_[pixel], blend(read(&grains_[pixel]), at_least(brush.grain * grains + 1, 0), owned));
        // Within a wash, pigment has crept a little way along the paper, which frills the edge of a bloom.
        write(&creep_x_[pixel], blend(read(&creep_x_[pixel]), 7 * read(&ripples[pixel]), owned));
        write(&creep_y_[pixel], blend(read(&creep_y_[pixel]), 1.8F * wander, owned));
        if (brush.bleed <= 0.1F) continue;
        const Floats thread = at_least(3.6F * read(&threads[pixel]) + 1, 0) * clamp(0.3F * (depth + coat.margin), 0, 1);
        write(&thread_[pixel], blend(read(&thread_[pixel]), thread, owned));
      }
    }
  }

  void lay(const Wash& wash, cv::Point place, Tile& tile) const {
    const Point corner = corner_of(place) * wash.cells_per_pixel + wash.corner;
    for (const int first : touched_) {
      for (int pixel = first; pixel < first + kBlock; pixel += lanes()) {
        const Floats x = wash.cells_per_pixel * x_of(pixel) + corner.real();
        const Floats y = splat(wash.cells_per_pixel * y_of(pixel) + corner.imag());
        const Floats creep = ease(8 * Taps(wash.inland.size(), x, y)(wash.inland) - 7);
        const Taps taps(wash.inland.size(), x + creep * read(&creep_x_[pixel]), y + creep * read(&creep_y_[pixel]));
        Floats covered = read(&cover_[pixel]);
        if (!wash.seep.empty()) {
          // Beyond the brush's edge only the dampest fibres show their colour.
          const Floats soaked = taps(wash.seep) * read(&thread_[pixel]);
          covered = blend(covered, splat(1), 1 - decay(4 * at_least(soaked - 0.03F, 0)));
        }
        if (hn::AllTrue(kFloats, covered == splat(0))) continue;
        std::array<Floats, 4> paint{};
        paint[0] = taps(wash.deposits[0]);
        for (int k = 3; k >= 0; --k) {
          const bool is_mixed = count(wash.deposits) > 1;
          paint[k] = is_mixed && k > 0 ? taps(wash.deposits[k]) : wash.pigments[0][k] * paint[0];
        }
        for (int channel = 0; channel < 3; ++channel) {
          glaze(paint[channel] * read(&grains_[pixel]), paint[3], covered, tile, channel, pixel);
        }
      }
    }
  }

 private:
  void touch(int first) {
    if (!touched_.touch(first)) return;
    for (Plane* plane : {&cover_, &grains_, &thread_, &creep_x_, &creep_y_})
      std::fill_n(&(*plane)[first], kBlock, 0.0F);
    std::fill_n(&near_[first], kBlock, -1e4F);
  }

  /// Kubelka and Munk's layer, over what has dried under it.
  HWY_INLINE static void glaze(Floats absorbs, Floats scatters, Floats covered, Tile& tile, int channel, int pixel) {
    absorbs = at_least(absorbs, 0);
    scatters = at_least(scatters, 0);
    const Floats depth = hn::Sqrt(absorbs * (absorbs + 2 * scatters) + 1e-4F);
    const Floats fading = decay(depth);
    const Floats rising = (1 - fading * fading) / depth;
    const Floats per_whole = splat(1) / ((absorbs + scatters) * rising + fading * fading + 1);
    const Floats reflected = scatters * rising * per_whole;
    const Floats passed = 2 * fading * per_whole;
    for (float* const place : {&tile.on_black[channel][pixel], &tile.on_white[channel][pixel]}) {
      const Floats under = read(place);
      const Floats seen = reflected + passed * passed * under / at_least(1 - reflected * under, 1e-3F);
      write(place, blend(under, hn::Min(seen, splat(1)), covered));
    }
  }

  Touched touched_;
  Plane near_;
  Plane cover_;
  Plane grains_;   ///< Multiplies what the pigment absorbs.
  Plane creep_x_;  ///< In cells.
  Plane creep_y_;
  Plane thread_;  ///< Multiplies the paper's dampness.
};

inline void lay_wash(const Wash& wash, std::span<const CoatInTile> coats, Tile& tile) {
  Glaze glaze;
  for (const CoatInTile& coat : coats) glaze.add(coat, tile);
  glaze.lay(wash, coats.front().piece->tile, tile);
}

}  // namespace pegbar::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
