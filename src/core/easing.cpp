#include "core/easing.hpp"

#include <cmath>

namespace pegbar {

float bezier_at(const Vec2& from, std::span<const Vec2> inner, const Vec2& to, float x, int chords) {
  if (to.x() <= from.x()) return to.y();
  if (inner.size() < 2) return std::lerp(from.y(), to.y(), (x - from.x()) / (to.x() - from.x()));
  if (inner.size() >= 5) {
    const std::size_t knot = (inner.size() + 1) / 6 * 3 - 1;
    return x < inner[knot].x() ? bezier_at(from, inner.first(knot), inner[knot], x, chords)
                               : bezier_at(inner[knot], inner.subspan(knot + 1), to, x, chords);
  }
  const auto along = [&](int axis, double t) {
    const double s = 1 - t;
    return s * s * (s * from[axis] + 3 * t * inner[0][axis]) + t * t * (3 * s * inner[1][axis] + t * to[axis]);
  };
  for (int chord = 1; chord <= chords; ++chord) {
    const auto point = [&](double t) { return Vec2(along(0, t / chords), along(1, t / chords)); };
    if (x < point(chord).x() || chord == chords) return bezier_at(point(chord - 1), {}, point(chord), x);
  }
  constexpr int kHalvings = 24;  // As many as a float has bits.
  double t = 0.5;
  for (int k = 2; k <= kHalvings; ++k) t += std::ldexp(along(0, t) < x ? 1 : -1, -k);
  return static_cast<float>(along(1, t));
}

}  // namespace pegbar
