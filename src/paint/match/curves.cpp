#include "paint/match/curves.hpp"

#include "core/lists.hpp"

namespace pegbar::paint {
namespace {

/// The laps that come before a sample, the sample before it in its lap, and the share of the way to the next.
std::tuple<float, int, float> split_sample(const Curve& curve, float sample) {
  const auto end = static_cast<float>(curve.last());
  const float laps = curve.closed ? std::floor(sample / end) : 0;
  sample = std::clamp(sample - laps * end, 0.0F, end);
  const int first = std::min(static_cast<int>(sample), curve.last() - 1);
  return {laps, first, sample - static_cast<float>(first)};
}

}  // namespace

Curve::Curve(const Traces& traces, Strand of, float spacing)
    : strand(of), trace(&traces[of.trace]), closed(of.in(traces).closed) {
  constexpr float kMostSamples = 600;
  constexpr float kCornerCosine = 0.75F;
  const Line& line = strand.in(traces);
  const std::vector<float> lengths = line.lengths();
  length = lengths.back();
  winding = std::copysign(1.0F, line.area());
  places =
      even_places(lengths, static_cast<int>(std::clamp(length / spacing + 0.37F, closed ? 12.0F : 2.0F, kMostSamples)));
  at = mapped(places, [&](float along) { return line.node_at(along).at; });
  for (int k = closed ? 0 : 1; k < line.last() && length > 0; ++k) {
    const Point in = direction(line.nodes[k].at - line.nodes[(k == 0 ? line.last() : k) - 1].at, 0);
    if (in != Point() && dot(in, direction(line.nodes[k + 1].at - line.nodes[k].at, 0)) < kCornerCosine) {
      corners.push_back({lengths[k] / length * static_cast<float>(last()), static_cast<float>(k)});
    }
  }
}

Point Curve::point(float sample) const {
  const auto [laps, first, share] = split_sample(*this, sample);
  return mix(at[first], at[first + 1], share);
}

float Curve::place(float sample) const {
  const auto [laps, first, share] = split_sample(*this, sample);
  return laps * places.back() + std::lerp(places[first], places[first + 1], share);
}

Point Curve::tangent(int sample) const {
  return direction(point(static_cast<float>(sample + 1)) - point(static_cast<float>(sample - 1)), 0);
}

Bounds Curve::box() const {
  Bounds box;
  for (const Point point : at) box.extend(point);
  return box;
}

float unlikeness(const Curve& a, const Curve& b) {
  const Brush& one = a.trace->brush;
  const Brush& other = b.trace->brush;
  if (a.trace->is_fill() != b.trace->is_fill() ||
      (one.medium == Medium::kEraser) != (other.medium == Medium::kEraser)) {
    return kNever;
  }
  float gap = 0;
  for (int channel = 0; channel < 3; ++channel)
    gap = std::max(gap, std::abs(one.colour[channel] - other.colour[channel]));
  return std::min(1.0F, 2 * gap) + (one.medium == other.medium ? 0 : 0.3F) +
         0.3F * std::abs(one.radius - other.radius) / (one.radius + other.radius + 1e-6F);
}

void Overlay::bend(const Warp& warp) {
  for (int curve = 0; curve < count(from); ++curve) bent[curve].at = mapped(from[curve].at, warp);
}

}  // namespace pegbar::paint
