// Soft shadows and occlusion. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_SHADOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_SHADOWS_INL
#undef PEGBAR_RASTER_SHADOWS_INL
#else
#define PEGBAR_RASTER_SHADOWS_INL
#endif

#include "raster/space-inl.hpp"
#include "raster/taps.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

/// A surface, as a light's map sees it. Lengths are texels.
class Receiver {
 public:
  HWY_INLINE Receiver(const ShadowMap& map, const Triples& point, const Triples& normal) : map_(map) {
    const Floats clearance = splat(kClearance * map.texel) * row_times(map.projection, 3, point);
    const Triples lifted = moved(point, normal, clearance);
    Floats w = splat(0);
    at_ = projected(map.projection, lifted, w);
    const Floats unit = splat(map.depth_unit[0]) + splat(map.depth_unit[1]) * at_.z;
    at_.z += unit * splat(kHeadStart);
    const Floats offset = dot(normal, lifted);
    const Floats fall = hn::Max(tilt(2, normal, offset), splat(1e-12F));
    const Floats most = splat(kSteepest) * unit;
    rise_x_ = hn::Min(hn::Max(hn::Neg(tilt(0, normal, offset) / fall), hn::Neg(most)), most);
    rise_y_ = hn::Min(hn::Max(hn::Neg(tilt(1, normal, offset) / fall), hn::Neg(most)), most);
  }

  /// The share of the light that reaches those that are `wanted`. A shadow's edge is the wider the farther its caster.
  [[nodiscard]] HWY_INLINE Floats shine(Choice wanted) const {
    const Floats reach = radius_for(splat(map_.nearest) - at_.z);
    const Floats half_width = splat(static_cast<float>(map_.size.width) / 2);
    const Floats half_height = splat(static_cast<float>(map_.size.height) / 2);
    wanted = hn::And(wanted, hn::And(hn::Abs(at_.x - half_width) < half_width + reach,
                                     hn::Abs(at_.y - half_height) < half_height + reach));
    if (!any_of(wanted)) return splat(1);
    Floats found = splat(0);
    Floats gaps = splat(0);
    Choice all_blocked = wanted;
    for (const Tap& tap : search_taps()) {
      const Floats x = hn::Floor(at_.x + reach * splat(tap.x)) + splat(0.5F);
      const Floats y = hn::Floor(at_.y + reach * splat(tap.y)) + splat(0.5F);
      const Floats gap = gather(map_.depth, index_in(map_.depth, x, y)) - depth_at(x, y);
      const Choice counts = hn::And(gap > splat(0), radius_for(gap) + splat(1) > reach * splat(tap.distance));
      all_blocked = hn::And(all_blocked, gap > splat(0));
      found += hn::IfThenElseZero(counts, splat(1));
      gaps += hn::IfThenElseZero(counts, gap);
    }
    const Choice at_edge = hn::AndNot(all_blocked, hn::And(wanted, found > splat(0)));
    const Floats plain = hn::IfThenZeroElse(all_blocked, splat(1));
    return any_of(at_edge) ? hn::IfThenElse(at_edge, filtered(radius_for(gaps / hn::Max(found, splat(1)))), plain)
                           : plain;
  }

 private:
  // So that a surface does not shade itself, it is moved out along its normal, and toward the light.
  static constexpr float kClearance = 0.25F;
  static constexpr float kHeadStart = 0.7F;
  static constexpr float kSteepest = 12;  // The slope of a floor under a sun 5 degrees high.
  static constexpr float kLeastRadius = 1.2F;

  /// One coefficient of the surface's plane, in the map's space.
  [[nodiscard]] HWY_INLINE Floats tilt(std::size_t axis, const Triples& normal, Floats offset) const {
    const float* const column = map_.to_world.data() + 4 * axis;
    return dot(normal, {splat(column[0]), splat(column[1]), splat(column[2])}) - offset * splat(column[3]);
  }

  [[nodiscard]] HWY_INLINE Floats radius_for(Floats gap) const {
    return clamp(hn::Max(gap, splat(0)) * splat(map_.spread), kLeastRadius, kWidestPenumbra);
  }

  [[nodiscard]] HWY_INLINE Floats depth_at(Floats x, Floats y) const {
    return at_.z + rise_x_ * (x - at_.x) + rise_y_ * (y - at_.y);
  }

  [[nodiscard]] HWY_INLINE Floats filtered(Floats radius) const {
    Floats total = splat(0);
    HWY_ALIGN std::array<std::int32_t, kSamples> indices;
    for (const Tap& tap : filter_taps()) {
      const Floats x = at_.x + radius * splat(tap.x) - splat(0.5F);
      const Floats y = at_.y + radius * splat(tap.y) - splat(0.5F);
      hn::Store(index_in(map_.depth, x, y, 1), kInts, indices.data());
      const Squares casters = squares_of(map_.depth, indices.data());
      const Floats across = x - hn::Floor(x);
      const Floats upper = depth_at(hn::Floor(x) + splat(0.5F), hn::Floor(y) + splat(0.5F));
      const Floats lower = upper + rise_y_;
      const Floats above = hn::IfThenElseZero(casters.upper_left < upper, splat(1) - across) +
                           hn::IfThenElseZero(casters.upper_right < upper + rise_x_, across);
      const Floats below = hn::IfThenElseZero(casters.lower_left < lower, splat(1) - across) +
                           hn::IfThenElseZero(casters.lower_right < lower + rise_x_, across);
      total += above + (below - above) * (y - hn::Floor(y));
    }
    return total * splat(1.0F / kFilterTaps);
  }

  const ShadowMap& map_;
  Triples at_{splat(0), splat(0), splat(0)};
  Floats rise_x_ = splat(0);
  Floats rise_y_ = splat(0);
};

HWY_INLINE Choice is_of_kind(Words catchers, Catcher kind) {
  return hn::RebindMask(kFloats, catchers == hn::Set(kWords, static_cast<std::uint32_t>(kind)));
}

/// The share of one light that no caster stops. What is flat takes it on either side.
HWY_NOINLINE inline Floats shine_on(const LightField& field, int index, const Spots& spots, Words catchers,
                                    Choice wanted) {
  const Light& light = field.lighting.lights[index];
  const Triples toward = light.is_sun ? splat(light.toward) : minus(splat(light.place), spots.point);
  const Choice is_behind = hn::And(is_of_kind(catchers, Catcher::kFlat), dot(spots.normal, toward) < splat(0));
  Triples normal = times(spots.normal, hn::IfThenElse(is_behind, splat(-1), splat(1)));
  Triples point = spots.point;
  if (const Choice is_figure = is_of_kind(catchers, Catcher::kFigure); any_of(is_figure)) {
    const Floats distance = length_of(toward);
    const Triples way = times(toward, splat(1) / distance);
    const Floats clearance = splat(field.lighting.figure_clearance);
    point = moved(point, way,
                  hn::IfThenElseZero(is_figure, light.is_sun ? clearance : hn::Min(clearance, distance * splat(0.8F))));
    normal = moved(normal, minus(way, normal), hn::IfThenElseZero(is_figure, splat(1)));
  }
  Floats shine = splat(1);
  for (const ShadowMap& map : field.maps) {
    if (map.light != index) continue;
    Choice within = wanted;
    for (const Vec4& plane : map.region)
      within = hn::And(within, height_over(plane.data(), 1, light.is_sun ? spots.point : point) >= splat(0));
    if (!any_of(within)) continue;
    shine = hn::Min(shine, splat(1 - map.strength) + splat(map.strength) * Receiver(map, point, normal).shine(within));
  }
  return shine;
}

/// How much of the sky the surfaces at other nodes hide from a vector of nodes, from 0 to about 1.
HWY_INLINE Floats occlusion_at(const LightField& field, const Spots& spots, int column, int row) {
  constexpr float kMostNodes = 40;     // Farther looks would miss the cache, and most of what is between.
  constexpr float kLeastRise = 0.15F;  // The sine under which a neighbour is only another facet of the same curve.
  const auto step = static_cast<float>(field.step);
  const float reach = field.lighting.occlusion_reach;
  const Floats radius = hn::Min(spots.nearness * splat(reach * field.pixels_per_metre / step), splat(kMostNodes));
  const Floats middle_x = hn::Iota(kFloats, 0) + splat(static_cast<float>(column) + 0.5F);
  const Floats middle_y = splat(static_cast<float>(row) + 0.5F);
  Floats total = splat(0);
  for (const TurnedTap& tap : occlusion_taps(row)) {
    const Floats x =
        hn::Floor(held_to(field.nodes.depth.cols - 1, middle_x + radius * hn::LoadU(kFloats, &tap.x[column % 4])));
    const Floats y =
        hn::Floor(held_to(field.nodes.depth.rows - 1, middle_y + radius * hn::LoadU(kFloats, &tap.y[column % 4])));
    const Floats depth = gather(field.nodes.depth, index_in(field.nodes.depth, x, y));
    const Floats margin = splat(LightField::kMargin);
    Floats nearness = splat(0);
    const Triples way =
        minus(projected(field.to_world, {(x - margin) * splat(step), (y - margin) * splat(step), depth}, nearness),
              spots.point);
    const Floats squared = dot(way, way);
    const Floats rise = dot(way, spots.normal) / hn::Sqrt(squared + splat(square(0.02F * reach))) - splat(kLeastRise);
    const Floats closeness = splat(1) - squared * splat(1 / square(1.5F * reach));
    total += hn::IfThenElseZero(hn::And(rise > splat(0), closeness > splat(0)), rise * closeness);
  }
  return total * splat(3.0F / kOcclusionTaps);
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
