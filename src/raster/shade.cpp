#include "raster/shade.hpp"

#include "raster/varyings.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/shade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

/// What full shade multiplies a colour by: cool, as a painter's shadow is.
constexpr std::array<float, 3> kShade{0.60F, 0.60F, 0.72F};

/// The cosine at which light turns to shade. Above 0, so that a good share of a figure lit from the front has shade.
constexpr float kTerminator = 0.25F;

/// The share of the shading that is a hard step. The rest is gradual, so that form still reads within each tone.
constexpr float kHardShare = 0.55F;

/// The step is spread over this many pixels, and over no less than this much cosine.
constexpr float kStepPixels = 1.5F;
constexpr float kLeastStep = 0.01F;

/// The two texels about a coordinate along one axis, and the weight of the second in 256ths.
struct Neighbours {
  Ints first, second;
  Words weight;
};

HWY_INLINE Floats wrapped(Floats coordinate, Wrap wrap) {
  if (wrap == Wrap::kRepeat) return coordinate - hn::Floor(coordinate);
  if (wrap == Wrap::kClamp) return coordinate;
  return hn::Abs(coordinate - splat(2) * hn::Floor(coordinate * splat(0.5F) + splat(0.5F)));
}

HWY_INLINE Neighbours neighbours_of(Floats coordinate, int size, Wrap wrap, bool nearest) {
  const Floats inside = wrapped(coordinate, wrap);
  // In 256ths of a texel from the centre of the one before the first. The comparison also turns NaN to 0.
  const Floats held = hn::Min(hn::IfThenElseZero(inside > splat(0), inside), splat(1));
  const Ints fine = hn::ConvertTo(kInts, held * splat(static_cast<float>(size) * 256) + splat(nearest ? 256 : 128.5F));
  const Ints zero = hn::Zero(kInts);
  const Ints last = hn::Set(kInts, size - 1);
  const Ints second = hn::ShiftRight<8>(fine);
  const Ints first = hn::Min(second - hn::Set(kInts, 1), last);
  const bool repeats = wrap == Wrap::kRepeat;
  return {hn::IfThenElse(first < zero, repeats ? last : zero, first),
          hn::IfThenElse(second > last, repeats ? zero : last, second),
          hn::BitCast(kWords, fine & hn::Set(kInts, nearest ? 0 : 0xFF))};
}

HWY_INLINE Words mix(Words from, Words to, Words weight) {
  const Words rest = hn::Set(kWords, 256) - weight;
  const Words half = hn::Set(kWords, 0x00800080);
  const Words even = even_bytes(from) * rest + even_bytes(to) * weight + half;
  const Words odd = odd_bytes(from) * rest + odd_bytes(to) * weight + half;
  return odd_bytes(even) | hn::AndNot(hn::Set(kWords, kEvenBytes), odd);
}

HWY_INLINE Words bilinear(const Mipmap& texture, int level, bool nearest, Floats u, Floats v) {
  const Image& image = texture.levels[level];
  const auto* texels = image.ptr<PackedColour>();
  const Neighbours x = neighbours_of(u, image.cols, texture.wrap_u, nearest);
  const Neighbours y = neighbours_of(v, image.rows, texture.wrap_v, nearest);
  const Ints upper = y.first * hn::Set(kInts, image.cols);
  const Ints lower = y.second * hn::Set(kInts, image.cols);
  return mix(mix(hn::GatherIndex(kWords, texels, upper + x.first), hn::GatherIndex(kWords, texels, upper + x.second),
                 x.weight),
             mix(hn::GatherIndex(kWords, texels, lower + x.first), hn::GatherIndex(kWords, texels, lower + x.second),
                 x.weight),
             y.weight);
}

HWY_INLINE Words filtered(const Mipmap& texture, const Filter& filter, Floats u, Floats v) {
  Words mean = hn::Zero(kWords);
  for (int tap = 0; tap < filter.taps; ++tap) {
    const Vec2 offset = filter.step * (static_cast<float>(2 * tap + 1 - filter.taps) / 2);
    const Floats tap_u = clamp(u + splat(offset.x()), filter.bounds.min().x(), filter.bounds.max().x());
    const Floats tap_v = clamp(v + splat(offset.y()), filter.bounds.min().y(), filter.bounds.max().y());
    Words colour = bilinear(texture, filter.level, filter.nearest, tap_u, tap_v);
    if (const auto weight = static_cast<std::uint32_t>(filter.next_level * 256); weight > 0) {
      colour = mix(colour, bilinear(texture, filter.level + 1, filter.nearest, tap_u, tap_v), hn::Set(kWords, weight));
    }
    mean = tap == 0 ? colour : mix(mean, colour, hn::Set(kWords, 256 / (tap + 1)));
  }
  return mean;
}

/// Reads planes at one vector of fragments.
struct Place {
  cv::Point origin;
  Floats x, y, w;

  [[nodiscard]] HWY_INLINE Floats of(const Plane& plane) const { return LocalPlane(plane, origin).at(x, y) * w; }
  [[nodiscard]] HWY_INLINE Floats root_of(const Plane& plane) const { return hn::Sqrt(clamp(of(plane), 0, 1)); }
};

HWY_INLINE void multiply(Colours& colours, Floats red, Floats green, Floats blue, Floats alpha) {
  colours = {colours.red * red * alpha, colours.green * green * alpha, colours.blue * blue * alpha,
             colours.alpha * alpha};
}

HWY_INLINE void apply_toon(Colours& colours, Floats light, float light_per_pixel) {
  const float step = std::max(kLeastStep, kStepPixels * light_per_pixel);
  const Floats hard = clamp((splat(kTerminator) - light) * splat(1 / step) + splat(0.5F), 0, 1);
  const Floats soft = clamp(splat(0.5F) - light * splat(0.5F), 0, 1);
  const Floats dark = hard * splat(kHardShare) + soft * splat(1 - kHardShare);
  const Floats one = splat(1);
  multiply(colours, one - dark * splat(1 - kShade[0]), one - dark * splat(1 - kShade[1]),
           one - dark * splat(1 - kShade[2]), one);
}

HWY_INLINE Words cut_out(const Colours& colours, float cutoff) {
  const Floats scale = splat(255) / hn::Max(colours.alpha, splat(1));
  const Words opaque = pack({colours.red * scale, colours.green * scale, colours.blue * scale, splat(255)});
  return hn::IfThenElseZero(hn::RebindMask(kWords, colours.alpha >= splat(cutoff * 255)), opaque);
}

void shade_fragments(const Batch& batch, const Varyings& varyings, cv::Point origin, Fragments& fragments) {
  const bool opaque = batch.alpha == AlphaMode::kOpaque;
  const Vec4 tint(batch.colour[0], batch.colour[1], batch.colour[2], opaque ? 1 : batch.colour[3]);
  for (int i = 0; i < fragments.size; i += lanes()) {
    const Floats x = hn::Load(kFloats, &fragments.x[i]);
    const Floats y = hn::Load(kFloats, &fragments.y[i]);
    const Place place{origin, x, y, splat(1) / LocalPlane(varyings.one, origin).at(x, y)};
    Colours colours = unpack(batch.texture == nullptr ? hn::Set(kWords, ~0U)
                                                      : filtered(*batch.texture, varyings.filter,
                                                                 place.of(varyings.uv[0]), place.of(varyings.uv[1])));
    multiply(colours, splat(tint[0]), splat(tint[1]), splat(tint[2]), splat(tint[3]));
    if (!batch.colours.empty()) {
      multiply(colours, place.root_of(varyings.colour[0]), place.root_of(varyings.colour[1]),
               place.root_of(varyings.colour[2]), opaque ? splat(1) : clamp(place.of(varyings.colour[3]), 0, 1));
    }
    if (varyings.lit) apply_toon(colours, place.of(varyings.light), varyings.light_per_pixel);
    hn::Store(batch.alpha == AlphaMode::kMask ? cut_out(colours, batch.alpha_cutoff) : pack(colours), kWords,
              &fragments.colour[i]);
  }
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(shade_fragments);

void shade(const Facet& facet, cv::Point tile_origin, Fragments& fragments) {
  const Varyings varyings = prepare_shading(facet, tile_origin, fragments);
  HWY_DYNAMIC_DISPATCH(shade_fragments)(*facet.batch, varyings, tile_origin, fragments);
}

}  // namespace pegbar::raster
#endif
