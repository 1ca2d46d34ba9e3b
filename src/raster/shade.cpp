#include "raster/shade.hpp"

#include "raster/light.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/shade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {
namespace {

/// What full shade multiplies a colour by: cool, as a painter's shadow is.
constexpr std::array<float, 3> kShade{0.60F, 0.60F, 0.72F};

/// The cosine at which light turns to shade. Above 0, so that a good share of a figure lit from the front has shade.
constexpr float kTerminator = 0.25F;

/// The share of the shading that is a hard step. The rest is gradual, so that form still reads within each tone.
constexpr float kHardShare = 0.55F;

/// The step is spread over no less than this much cosine.
constexpr float kLeastStep = 0.01F;

/// Reads planes at one vector of fragments.
struct Place {
  Floats x, y, w;

  HWY_INLINE Place(const Fragments& fragments, int first, const LocalPlane& one)
      : x(hn::Load(kFloats, &fragments.x[first])),
        y(hn::Load(kFloats, &fragments.y[first])),
        w(splat(1) / value_at(one, x, y)) {}

  [[nodiscard]] HWY_INLINE Floats of(const LocalPlane& plane) const { return value_at(plane, x, y) * w; }
  [[nodiscard]] HWY_INLINE Floats root_of(const LocalPlane& plane) const { return hn::Sqrt(clamp(of(plane), 0, 1)); }
};

/// Mixes one tap of one level into the fragments' colours, with a weight in 256ths.
void add_tap(const Mipmap& texture, const Filter& filter, int level, int tap, int weight, Fragments& fragments) {
  const Level texels(texture, level);
  const Vec2 offset = filter.step * (static_cast<float>(2 * tap + 1 - filter.taps) / 2);
  const Vec2 low = filter.bounds.min();
  const Vec2 high = filter.bounds.max();
  for (int i = 0; i < fragments.size; i += lanes()) {
    const Floats u = clamp(hn::Load(kFloats, &fragments.u[i]) + splat(offset.x()), low.x(), high.x());
    const Floats v = clamp(hn::Load(kFloats, &fragments.v[i]) + splat(offset.y()), low.y(), high.y());
    Words colour = texels.bilinear(wrapped(u, texture.wrap_u), wrapped(v, texture.wrap_v), filter.nearest);
    if (weight < 256) colour = mix(hn::Load(kWords, &fragments.colour[i]), colour, hn::Set(kWords, weight));
    hn::Store(colour, kWords, &fragments.colour[i]);
  }
}

/// In short loops, which let a core fetch texels for several vectors at once.
void apply_texture(const Mipmap& texture, const Varyings& varyings, Fragments& fragments) {
  for (int i = 0; i < fragments.size; i += lanes()) {
    const Place place(fragments, i, varyings.one);
    hn::Store(place.of(varyings.uv[0]), kFloats, &fragments.u[i]);
    hn::Store(place.of(varyings.uv[1]), kFloats, &fragments.v[i]);
  }
  const Filter& filter = varyings.filter;
  float total = 0;
  for (int level = 0; level < (filter.next_level > 0 ? 2 : 1); ++level) {
    const float share = level == 0 ? 1 - filter.next_level : filter.next_level;
    for (int tap = 0; tap < filter.taps; ++tap) {
      add_tap(texture, filter, filter.level + level, tap, total > 0 ? cvRound(256 * share / (total + share)) : 256,
              fragments);
      total += share;
    }
  }
}

HWY_INLINE void multiply(Colours& colours, Floats red, Floats green, Floats blue, Floats alpha) {
  colours = {colours.red * red * alpha, colours.green * green * alpha, colours.blue * blue * alpha,
             colours.alpha * alpha};
}

HWY_INLINE void apply_toon(Colours& colours, Floats light, float step_width, const Response& response) {
  const float step = std::max(kLeastStep, step_width);
  const float hard_share = kHardShare * (1 - response.softness);
  const Floats hard = clamp((splat(kTerminator) - light) * splat(1 / step) + splat(0.5F), 0, 1);
  const Floats soft = clamp(splat(0.5F) - light * splat(0.5F), 0, 1);
  const Floats dark = (hard * splat(hard_share) + soft * splat(1 - hard_share)) * splat(1 - response.glow);
  const Floats one = splat(1);
  multiply(colours, one - dark * splat(1 - kShade[0]), one - dark * splat(1 - kShade[1]),
           one - dark * splat(1 - kShade[2]), one);
}

HWY_INLINE Words cut_out(const Colours& colours, float cutoff) {
  const Floats scale = splat(255) / hn::Max(colours.alpha, splat(1));
  const Words opaque = pack({colours.red * scale, colours.green * scale, colours.blue * scale, splat(255)});
  return hn::IfThenElseZero(hn::RebindMask(kWords, colours.alpha >= splat(cutoff * 255)), opaque);
}

/// `key_light` is null if it is not to be toon shaded.
void shade_fragments(const Batch& batch, const Varyings& varyings, const Vec3* key_light, Fragments& fragments) {
  const bool opaque = batch.alpha == AlphaMode::kOpaque;
  const Vec4 tint(batch.colour[0], batch.colour[1], batch.colour[2], opaque ? 1 : batch.colour[3]);
  const bool textured = batch.texture != nullptr;
  if (textured) apply_texture(*batch.texture, varyings, fragments);
  if (textured && tint.isOnes() && batch.colours.empty() && key_light == nullptr && batch.alpha != AlphaMode::kMask)
    return;
  for (int i = 0; i < fragments.size; i += lanes()) {
    const Place place(fragments, i, varyings.one);
    Colours colours = unpack(textured ? hn::Load(kWords, &fragments.colour[i]) : hn::Set(kWords, ~0U));
    multiply(colours, splat(tint[0]), splat(tint[1]), splat(tint[2]), splat(tint[3]));
    if (!batch.colours.empty()) {
      multiply(colours, place.root_of(varyings.colour[0]), place.root_of(varyings.colour[1]),
               place.root_of(varyings.colour[2]), opaque ? splat(1) : clamp(place.of(varyings.colour[3]), 0, 1));
    }
    if (key_light != nullptr) {
      Floats light = splat(0);
      for (int axis = 0; axis < 3; ++axis) light += place.of(varyings.normal[axis]) * splat((*key_light)[axis]);
      apply_toon(colours, light, varyings.step_width, batch.response);
    }
    hn::Store(batch.alpha == AlphaMode::kMask ? cut_out(colours, batch.alpha_cutoff) : pack(colours), kWords,
              &fragments.colour[i]);
  }
}

}  // namespace
}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(shade_fragments);

void shade(const Scene& scene, const LightField* field, const Facet& facet, cv::Point tile_origin,
           Fragments& fragments) {
  const Batch& batch = *facet.batch;
  const Varyings varyings = prepare_shading(facet, tile_origin, fragments);
  const bool by_key_light = varyings.lit && batch.response.lit && (field == nullptr || field->lighting.lights.empty());
  HWY_DYNAMIC_DISPATCH(shade_fragments)(batch, varyings, by_key_light ? &scene.key_light : nullptr, fragments);
  if (field != nullptr && batch.response.lit && batch.blend == BlendMode::kNormal)
    light_fragments(*field, facet, varyings, tile_origin, fragments);
}

}  // namespace pegbar::raster
#endif
