// Whole tiles: keeping them, laying one on another, and turning them to pixels.
#if defined(PEGBAR_PAINT_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_PAINT_LAYERS_INL
#undef PEGBAR_PAINT_LAYERS_INL
#else
#define PEGBAR_PAINT_LAYERS_INL
#endif

#include "paint/media/kernels.hpp"
#include "paint/media/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::paint::HWY_NAMESPACE {

inline constexpr hn::Rebind<std::uint16_t, FloatTag> kLevels;
inline constexpr float kTopLevel = 65535;

inline void fill_tile(Tile& tile, const std::array<float, 3>& colour, float alpha) {
  for (int channel = 0; channel < 3; ++channel) {
    for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
      write(&tile.on_black[channel][pixel], splat(alpha * colour[channel]));
      write(&tile.on_white[channel][pixel], splat(alpha * colour[channel] + (1 - alpha)));
    }
  }
}

HWY_INLINE Floats stored_at(const StoredTile& stored, int plane, int pixel) {
  return 1 / kTopLevel *
         hn::ConvertTo(kFloats, hn::PromoteTo(kInts, hn::LoadU(kLevels, &stored.levels[plane * kTilePixels + pixel])));
}

inline void lay_stored(const StoredTile& stored, float opacity, Tile& under) {
  for (int channel = 0; channel < 3; ++channel) {
    for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
      const Floats black = opacity * stored_at(stored, channel, pixel);
      const Floats passed = 1 - opacity * (1 - stored_at(stored, 3 + channel, pixel)) - black;
      for (float* const place : {&under.on_black[channel][pixel], &under.on_white[channel][pixel]})
        write(place, black + passed * read(place));
    }
  }
}

inline void store_tile(const Tile& tile, StoredTile& stored) {
  std::uint16_t* levels = stored.levels.data();
  for (const auto* planes : {&tile.on_black, &tile.on_white}) {
    for (const Plane& plane : *planes) {
      for (int pixel = 0; pixel < kTilePixels; pixel += lanes(), levels += lanes()) {
        hn::StoreU(hn::DemoteTo(kLevels, hn::NearestInt(kTopLevel * read(&plane[pixel]))), kLevels, levels);
      }
    }
  }
}

/// The share of the light, in the colour that it stops most, that paint stops.
HWY_INLINE Floats alpha_at(const Tile& tile, int pixel) {
  Floats passed = splat(1);
  for (int channel = 0; channel < 3; ++channel) {
    passed = hn::Min(passed, read(&tile.on_white[channel][pixel]) - read(&tile.on_black[channel][pixel]));
  }
  return 1 - at_least(passed, 0);
}

inline void mask_tile(const Tile& mask, bool inverted, Tile& tile) {
  for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
    thin_out(tile, pixel, inverted ? 1 - alpha_at(mask, pixel) : alpha_at(mask, pixel));
  }
}

inline void lay_tile(const Tile& top, LayerKind kind, float opacity, Tile& under) {
  for (int pixel = 0; pixel < kTilePixels; pixel += lanes()) {
    const Floats painted = kind == LayerKind::kPaint ? splat(1) : alpha_at(under, pixel);
    const Floats bare = 1 - painted;
    for (int channel = 0; channel < 3; ++channel) {
      const Floats black = opacity * read(&top.on_black[channel][pixel]);
      const Floats white = 1 - opacity * (1 - read(&top.on_white[channel][pixel]));
      // Each kind acts on the paint's own colour, and leaves the ground that shows through it alone.
      const auto lay = [&](float* place, Floats ground) PEGBAR_INLINED {
        const Floats own = read(place) - ground;
        if (kind == LayerKind::kLight) return write(place, ground + own + black * (painted - own));
        if (kind == LayerKind::kShade) return write(place, ground + own * white);
        return write(place, ground + black * painted + (white - black) * own);
      };
      lay(&under.on_black[channel][pixel], splat(0));
      lay(&under.on_white[channel][pixel], bare);
    }
  }
}

inline void develop_tile(const Tile& tile, bool opaque, const Image& pixels) {
  std::array<std::uint32_t, kTileSide> packed{};
  for (int row = 0; row < pixels.rows; ++row) {
    for (int column = 0; column < kTileSide; column += lanes()) {
      const int pixel = row * kTileSide + column;
      const Floats alpha = opaque ? splat(1) : alpha_at(tile, pixel);
      const Floats gain = opaque ? splat(255) : splat(255) / at_least(alpha, 1e-3F);
      // It then looks as it should on white.
      const auto level = [&](int channel)
                             HWY_ATTR { return gain * (read(&tile.on_white[channel][pixel]) - (1 - alpha)); };
      hn::StoreU(pack({level(0), level(1), level(2), 255 * alpha}), kWords, &packed[column]);
    }
    std::memcpy(pixels.data + row * pixels.step, packed.data(), sizeof(Pixel) * pixels.cols);
  }
}

}  // namespace pegbar::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
