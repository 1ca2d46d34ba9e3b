#include "raster/light.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/light.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/shadows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {
namespace {

/// The cosine at which a light's step from shade is half done. Just above 0, it hides the facets of a shadow's start,
/// and still lets a sun five degrees high light a floor. A figure has more shade, to show its form.
constexpr float kLightTerminator = 0.05F;
constexpr float kFigureTerminator = 0.14F;

/// Light past 1 is pressed into this much more, so that paint beside a lamp keeps its colour.
constexpr float kHeadroom = 0.6F;

/// The share of a light that comes with that step. The rest is gradual, so that form still reads within the light.
constexpr float kStepShare = 0.75F;

/// A figure takes this share of a light on its far side too, so that it sits well beside a flat one, which takes all.
constexpr float kFigureFill = 0.4F;

/// A floor gets this much more of the sky than a wall does, and a ceiling this much less.
constexpr float kSkyBias = 0.25F;

/// From 1 where a node's depth is that of the surface, to 0 where it is three slacks off.
HWY_INLINE Floats agreement(Floats node, Floats depth, Floats per_slack) {
  const Floats margin = splat(3) - hn::Abs(node - depth) * per_slack;
  return hn::Min(hn::IfThenElseZero(margin > splat(0), margin), splat(1));
}

/// The nodes round some spots, weighted by how near they are and whether they are on the same surface.
class Surroundings {
 public:
  /// If they `may_be_hidden`, spots that are behind all four take what is in front, which saves looking at the maps.
  HWY_INLINE void find(const LightField& field, const Spots& spots, bool may_be_hidden) {
    const Floats per_pixel = splat(1.0F / static_cast<float>(field.step));
    const Floats x = spots.seen.x * per_pixel + splat(LightField::kMargin);
    const Floats y = spots.seen.y * per_pixel + splat(LightField::kMargin);
    hn::Store(index_in(field.nodes.depth, x, y, 1), kInts, indices_.data());
    const Squares nodes = squares_of(field.nodes.depth, indices_.data());
    const Floats depth = spots.seen.z;
    const Floats per_slack = spots.per_slack(field);
    const Floats right = x - hn::Floor(x);
    const Floats down = y - hn::Floor(y);
    // A node that agrees counts even from the far corner. If none does, they all count.
    const Floats least = splat(1e-4F);
    const Floats aside = splat(0.01F);
    const Squares agrees{agreement(nodes.upper_left, depth, per_slack), agreement(nodes.upper_right, depth, per_slack),
                         agreement(nodes.lower_left, depth, per_slack), agreement(nodes.lower_right, depth, per_slack)};
    weights_ = {(agrees.upper_left + least) * (splat(1.01F) - right) * (splat(1.01F) - down),
                (agrees.upper_right + least) * (aside + right) * (splat(1.01F) - down),
                (agrees.lower_left + least) * (splat(1.01F) - right) * (aside + down),
                (agrees.lower_right + least) * (aside + right) * (aside + down)};
    const Floats total = weights_.upper_left + weights_.upper_right + weights_.lower_left + weights_.lower_right;
    share_ = splat(1) / total;
    strangers = total < splat(0.05F);
    if (!may_be_hidden) return;
    const Floats farthest =
        hn::Min(hn::Min(nodes.upper_left, nodes.upper_right), hn::Min(nodes.lower_left, nodes.lower_right));
    strangers = hn::And(strangers, farthest < depth);
  }

  [[nodiscard]] HWY_INLINE Floats mean_of(const cv::Mat1f& values) const {
    const Squares at = squares_of(values, indices_.data());
    return share_ * (at.upper_left * weights_.upper_left + at.upper_right * weights_.upper_right +
                     at.lower_left * weights_.lower_left + at.lower_right * weights_.lower_right);
  }

  Choice strangers;  ///< The spots that the nodes cannot speak for.

 private:
  HWY_ALIGN std::array<std::int32_t, kSamples> indices_;
  Squares weights_;
  Floats share_;
};

/// Within a thousandth, down to -16.
HWY_INLINE Floats exp_of(Floats power) {
  const Floats small = clamp(power, -16, 16) * splat(1.0F / 32);
  Floats result =
      splat(1) + small * (splat(1) + small * (splat(0.5F) + small * (splat(1.0F / 6) + small * splat(1.0F / 24))));
  for (int squaring = 0; squaring < 5; ++squaring) result *= result;
  return result;
}

/// The share of a colour that the fog leaves.
HWY_INLINE Floats clearness(const Lighting& lighting, const Spots& spots) {
  const Fog& fog = lighting.fog;
  if (fog.density <= 0) return splat(1);
  const Floats way = hn::Max(spots.distance - splat(fog.start), splat(0));
  Floats thickness = way * splat(fog.density);
  if (fog.thinning > 0) {
    // The mean of an exponential, from the spot's height to that at which the fog starts.
    const Floats rise = way * spots.sight.y * splat(fog.thinning);
    const Floats span = hn::Max(hn::Abs(rise), splat(0.01F));
    const Floats lowest = spots.point.y * splat(fog.thinning) + hn::Min(rise, splat(0));
    thickness *= exp_of(hn::Neg(lowest)) * (splat(1) - exp_of(hn::Neg(span))) / span;
  }
  return exp_of(hn::Neg(thickness));
}

/// How a surface is shaded.
struct Shading {
  Response response;
  bool is_flat = false;
  float step_width = 0;  ///< In cosine, so that the step is smooth over a pixel or two.
};

/// The share of a light that reaches the spots if nothing is in the way.
HWY_INLINE Floats incidence(const Light& light, const Spots& spots, const Shading& shading) {
  Triples toward = splat(light.toward);
  Floats share = splat(1);
  if (!light.is_sun) {
    const Triples way = minus(splat(light.place), spots.point);
    toward = times(way, splat(1) / length_of(way));
    const Floats in_beam = clamp((dot(toward, splat(light.toward)) - splat(light.beam_edge)) *
                                     splat(1 / std::max(light.beam_core - light.beam_edge, 1e-4F)),
                                 0, 1);
    share =
        in_beam * in_beam * (splat(3) - splat(2) * in_beam) / (dot(way, way) + splat(square(light.size / 2) + 1e-6F));
  }
  if (shading.is_flat) return share;
  const Floats cosine = hn::Max(dot(spots.normal, toward), splat(0));
  const float terminator = shading.response.is_figure ? kFigureTerminator : kLightTerminator;
  const Floats step =
      clamp((cosine - splat(terminator)) * splat(1 / std::min(shading.step_width, 2 * terminator)) + splat(0.5F), 0, 1);
  const Floats toon = step * (splat(kStepShare) + splat(1 - kStepShare) * cosine);
  const float fill = shading.response.is_figure ? kFigureFill : 0;
  return share * (splat(fill) + splat(1 - fill) * (toon + (cosine - toon) * splat(shading.response.softness)));
}

/// Some vectors of spots. Each step of lighting them is a long chain, so it is a loop of its own, in which the
/// processor can work on several at once.
struct SpotBatch {
  static constexpr int kMostVectors = 12;

  int size = 0;
  std::array<Spots, kMostVectors> spots;
  std::array<Surroundings, kMostVectors> surroundings;
  std::array<Triples, kMostVectors> totals;
  /// What a colour is multiplied by. Its alpha is the share of fog that is added.
  std::array<Colours, kMostVectors> gains;
};

HWY_INLINE void add_light(const LightField& field, int index, const Shading& shading, SpotBatch& batch) {
  const Light& light = field.lighting.lights[index];
  const bool is_shadowed = shading.response.catches && field.shine[index].data != nullptr;
  const Words catchers = hn::Set(kWords, static_cast<std::uint32_t>(catcher_of(shading.response, shading.is_flat)));
  for (int i = 0; i < batch.size; ++i) {
    Floats share = incidence(light, batch.spots[i], shading);
    if (is_shadowed) {
      Floats shine = batch.surroundings[i].mean_of(field.shine[index]);
      const Choice unknown = hn::And(batch.surroundings[i].strangers, share > splat(0));
      if (any_of(unknown))
        shine = hn::IfThenElse(unknown, shine_on(field, index, batch.spots[i], catchers, unknown), shine);
      share *= shine;
    }
    batch.totals[i] = moved(batch.totals[i], splat(light.amount), share);
  }
}

HWY_NOINLINE void find_gains(const LightField& field, const Shading& shading, SpotBatch& batch) {
  const Lighting& lighting = field.lighting;
  const int size = batch.size;
  for (int i = 0; i < size && shading.response.catches; ++i)
    batch.surroundings[i].find(field, batch.spots[i], !shading.is_flat);
  const Floats sky_bias = splat(shading.is_flat || lighting.lights.empty() ? 0 : kSkyBias);
  for (int i = 0; i < size; ++i)
    batch.totals[i] = times(splat(lighting.ambient), splat(1) + batch.spots[i].normal.y * sky_bias);
  for (int index = 0; index < count(lighting.lights); ++index) add_light(field, index, shading, batch);
  const bool is_occluded = shading.response.catches && lighting.occlusion > 0 && !shading.response.is_figure;
  for (int i = 0; i < size && is_occluded; ++i)
    batch.totals[i] = times(batch.totals[i], batch.surroundings[i].mean_of(field.openness));
  for (int i = 0; i < size; ++i) batch.gains[i].alpha = clearness(lighting, batch.spots[i]);
  for (int i = 0; i < size; ++i) {
    const Triples& all = batch.totals[i];
    const Floats excess = hn::ZeroIfNegative(hn::Max(hn::Max(all.x, all.y), all.z) - splat(1));
    const Floats pressed = splat(kHeadroom) + excess;
    const Triples total = times(all, (pressed + excess * splat(kHeadroom)) / (pressed * (splat(1) + excess)));
    const Floats clear = batch.gains[i].alpha;
    const Floats own = clear * splat(shading.response.glow);
    const Floats lit = clear - own;
    batch.gains[i] = {own + lit * hn::Sqrt(total.x), own + lit * hn::Sqrt(total.y), own + lit * hn::Sqrt(total.z),
                      splat(1) - clear};
  }
}

HWY_INLINE Words with_gain(Words packed, const Colours& gain, const Vec3& fog) {
  const Colours colours = unpack(packed);
  const Floats haze = gain.alpha * colours.alpha;
  return pack({hn::Min(colours.red * gain.red + haze * splat(fog[0]), colours.alpha),
               hn::Min(colours.green * gain.green + haze * splat(fog[1]), colours.alpha),
               hn::Min(colours.blue * gain.blue + haze * splat(fog[2]), colours.alpha), colours.alpha});
}

HWY_INLINE Floats normal_field(Words surfaces, int axis) {
  const Words field = hn::ShiftRightSame(surfaces, axis * kNormalBits) & hn::Set(kWords, (1U << kNormalBits) - 1);
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, field)) * splat(1.0F / ((1 << (kNormalBits - 1)) - 1)) - splat(1);
}

void light_nodes(LightField& field, int row) {
  const Floats step = splat(static_cast<float>(field.step));
  for (int column = 0; column < field.nodes.depth.cols; column += lanes()) {
    const Words surfaces = hn::LoadU(kWords, field.nodes.surfaces.ptr<std::uint32_t>(row) + column);
    const Words catchers = hn::ShiftRight<3 * kNormalBits>(surfaces);
    const Choice catches = hn::Not(is_of_kind(catchers, Catcher::kNothing));
    const Choice is_occluded = hn::AndNot(is_of_kind(catchers, Catcher::kFigure), catches);
    const Floats depth = hn::IfThenElseZero(catches, hn::LoadU(kFloats, field.nodes.depth[row] + column));
    const Spots spots =
        spots_at(field,
                 {(hn::Iota(kFloats, 0) + splat(static_cast<float>(column - LightField::kMargin))) * step,
                  splat(static_cast<float>(row - LightField::kMargin)) * step, depth},
                 {normal_field(surfaces, 0), normal_field(surfaces, 1), normal_field(surfaces, 2)});
    hn::StoreU(spots.per_slack(field), kFloats, field.per_slack[row] + column);
    Floats open = splat(1);
    if (field.lighting.occlusion > 0 && any_of(is_occluded)) {
      const Floats hidden = hn::Min(occlusion_at(field, spots, column, row), splat(1));
      open -= hn::IfThenElseZero(is_occluded, hidden * splat(field.lighting.occlusion));
    }
    hn::StoreU(open, kFloats, field.openness[row] + column);
    for (int index = 0; index < count(field.shine); ++index) {
      if (field.shine[index].empty()) continue;
      hn::StoreU(shine_on(field, index, spots, catchers, catches), kFloats, field.shine[index][row] + column);
    }
  }
}

void smooth_nodes(const LightField& field, int row, int stride, const cv::Mat1f& from, cv::Mat1f& to) {
  const float* const depths = field.nodes.depth[row];
  const float* const values = from[row];
  for (int column = 0; column < from.cols; column += lanes()) {
    const Floats depth = hn::LoadU(kFloats, depths + column);
    const Floats per_slack = hn::LoadU(kFloats, field.per_slack[row] + column);
    Floats total = hn::LoadU(kFloats, values + column);
    Floats weights = splat(1);
    for (const int nodes : {-2, -1, 1, 2}) {
      const int at = column + nodes * stride;
      // With the farthest at a half, each of the four patterns of taps counts the same.
      const Floats nearness = splat(nodes % 2 == 0 ? 0.5F : 1);
      const Floats weight = nearness * agreement(hn::LoadU(kFloats, depths + at), depth, nearness * per_slack);
      total += weight * hn::LoadU(kFloats, values + at);
      weights += weight;
    }
    hn::StoreU(total / weights, kFloats, to[row] + column);
  }
}

void light_fragments(const LightField& field, const Facet& facet, const Varyings& varyings, cv::Point tile_origin,
                     Fragments& fragments) {
  const Shading shading{facet.batch->response, !varyings.lit, std::max(0.06F, varyings.step_width)};
  const LocalPlane depth = measured_from(tile_origin, facet.setup.depth);
  SpotBatch batch;
  for (int first = 0; first < fragments.size; first += batch.size * lanes()) {
    batch.size = std::min((fragments.size - first + lanes() - 1) / lanes(), SpotBatch::kMostVectors);
    for (int i = 0; i < batch.size; ++i) {
      const Floats x = hn::Load(kFloats, &fragments.x[first + i * lanes()]);
      const Floats y = hn::Load(kFloats, &fragments.y[first + i * lanes()]);
      const Triples normal{value_at(varyings.normal[0], x, y), value_at(varyings.normal[1], x, y),
                           value_at(varyings.normal[2], x, y)};
      batch.spots[i] =
          spots_at(field,
                   {x + splat(static_cast<float>(tile_origin.x)), y + splat(static_cast<float>(tile_origin.y)),
                    clamp(value_at(depth, x, y), facet.setup.farthest, facet.setup.nearest)},
                   times(normal, splat(1) / length_of(normal)));
    }
    find_gains(field, shading, batch);
    for (int i = 0; i < batch.size; ++i) {
      PackedColour* const colours = &fragments.colour[first + i * lanes()];
      hn::Store(with_gain(hn::Load(kWords, colours), batch.gains[i], field.lighting.fog.colour), kWords, colours);
    }
  }
}

/// Gains for each channel, side by side.
template <std::size_t kSize>
struct Gains {
  HWY_ALIGN std::array<std::array<float, kSize>, 4> channels;

  [[nodiscard]] HWY_INLINE Colours load(int at) const {
    return {hn::Load(kFloats, &channels[0][at]), hn::Load(kFloats, &channels[1][at]),
            hn::Load(kFloats, &channels[2][at]), hn::Load(kFloats, &channels[3][at])};
  }

  HWY_INLINE void store(const Colours& gains, int at) {
    hn::Store(gains.red, kFloats, &channels[0][at]);
    hn::Store(gains.green, kFloats, &channels[1][at]);
    hn::Store(gains.blue, kFloats, &channels[2][at]);
    hn::Store(gains.alpha, kFloats, &channels[3][at]);
  }
};

constexpr int kMostNodesAcross = kTileSide / 2 + 1;
using NodeGains = Gains<std::size_t{kMostNodesAcross} * kMostNodesAcross / kSamples * kSamples + kSamples>;

/// From the gains of a row of nodes to those of the pixels between them.
template <int kStep>
HWY_INLINE void spread_across(const NodeGains& nodes, int first, Gains<kTileSide>& pixels) {
  for (int channel = 0; channel < 4; ++channel) {
    const float* const from = &nodes.channels[channel][first];
    for (int node = 0; node < kTileSide / kStep; ++node) {
      for (int pixel = 0; pixel < kStep; ++pixel) {
        pixels.channels[channel][node * kStep + pixel] =
            from[node] + (from[node + 1] - from[node]) * ((static_cast<float>(pixel) + 0.5F) / kStep);
      }
    }
  }
}

HWY_INLINE void spread_across(int step, const NodeGains& nodes, int first, Gains<kTileSide>& pixels) {
  if (step == 2) return spread_across<2>(nodes, first, pixels);
  return step == 4 ? spread_across<4>(nodes, first, pixels) : spread_across<8>(nodes, first, pixels);
}

/// The light on a plane is smooth, so it is found at the nodes alone.
void light_tile(const LightField& field, const FlatSurface& surface, cv::Point tile_origin, cv::Range rows,
                PackedColour* pixels) {
  const int step = field.step;
  const int across = kTileSide / step + 1;
  const int top = rows.start / step;
  const int bands = (rows.end - 1) / step + 1 - top;
  const int used = across * (bands + 1);
  const LocalPlane depth = measured_from(tile_origin, surface.depth);
  NodeGains nodes;
  SpotBatch batch;
  for (int i = 0; i < used; i += lanes()) {
    const Floats node =
        hn::Min(hn::Iota(kFloats, 0) + splat(static_cast<float>(i)), splat(static_cast<float>(used - 1)));
    const Floats row = hn::Floor((node + splat(0.5F)) / splat(static_cast<float>(across)));
    const Floats x = (node - row * splat(static_cast<float>(across))) * splat(static_cast<float>(step));
    const Floats y = (row + splat(static_cast<float>(top))) * splat(static_cast<float>(step));
    batch.spots[batch.size++] = spots_at(field,
                                         {x + splat(static_cast<float>(tile_origin.x)),
                                          y + splat(static_cast<float>(tile_origin.y)), value_at(depth, x, y)},
                                         splat(surface.normal));
    if (batch.size < SpotBatch::kMostVectors && i + lanes() < used) continue;
    find_gains(field, {surface.response, true}, batch);
    for (int at = i; batch.size > 0; at -= lanes()) nodes.store(batch.gains[--batch.size], at);
  }
  std::array<Gains<kTileSide>, 2> edges;
  spread_across(step, nodes, 0, edges[0]);
  for (int band = 0; band < bands; ++band) {
    spread_across(step, nodes, (band + 1) * across, edges[(band + 1) % 2]);
    for (int x = 0; x < kTileSide; x += lanes()) {
      const Colours upper = edges[band % 2].load(x);
      const Colours lower = edges[(band + 1) % 2].load(x);
      for (int y = 0; y < step; ++y) {
        const Floats down = splat((static_cast<float>(y) + 0.5F) / static_cast<float>(step));
        const Colours gain{upper.red + (lower.red - upper.red) * down, upper.green + (lower.green - upper.green) * down,
                           upper.blue + (lower.blue - upper.blue) * down,
                           upper.alpha + (lower.alpha - upper.alpha) * down};
        PackedColour* const at = pixels + static_cast<std::ptrdiff_t>((top + band) * step + y) * kTileSide + x;
        hn::Store(with_gain(hn::Load(kWords, at), gain, field.lighting.fog.colour), kWords, at);
      }
    }
  }
}

PackedColour lit_colour(const LightField& field, const Vec3& pixel_and_depth, PackedColour colour) {
  SpotBatch batch;
  batch.spots[batch.size++] = spots_at(field, splat(pixel_and_depth), {splat(0), splat(0), splat(1)});
  find_gains(field, {{.catches = false}, true}, batch);
  Colours gain = batch.gains[0];
  // However near a lamp, ink stays dark.
  gain = {hn::Min(gain.red, splat(1)), hn::Min(gain.green, splat(1)), hn::Min(gain.blue, splat(1)), gain.alpha};
  return hn::GetLane(with_gain(hn::Set(kWords, colour), gain, field.lighting.fog.colour));
}

}  // namespace
}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(light_nodes);
HWY_EXPORT(smooth_nodes);
HWY_EXPORT(light_fragments);
HWY_EXPORT(light_tile);
HWY_EXPORT(lit_colour);

void light_nodes(LightField& field, int row) {
  HWY_DYNAMIC_DISPATCH(light_nodes)(field, row);
}

void smooth_nodes(const LightField& field, int row, int stride, const cv::Mat1f& from, cv::Mat1f& to) {
  HWY_DYNAMIC_DISPATCH(smooth_nodes)(field, row, stride, from, to);
}

void light_fragments(const LightField& field, const Facet& facet, const Varyings& varyings, cv::Point tile_origin,
                     Fragments& fragments) {
  HWY_DYNAMIC_DISPATCH(light_fragments)(field, facet, varyings, tile_origin, fragments);
}

void light_tile(const LightField& field, const FlatSurface& surface, cv::Point tile_origin, cv::Range rows,
                PackedColour* pixels) {
  HWY_DYNAMIC_DISPATCH(light_tile)(field, surface, tile_origin, rows, pixels);
}

PackedColour lit_colour(const LightField& field, const Vec3& pixel_and_depth, PackedColour colour) {
  return HWY_DYNAMIC_DISPATCH(lit_colour)(field, pixel_and_depth, colour);
}

}  // namespace pegbar::raster
#endif
