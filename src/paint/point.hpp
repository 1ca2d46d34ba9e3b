#pragma once

#include <complex>
#include <limits>

#include "core/math.hpp"

namespace pegbar::paint {

/// A place, a step or a turn on the page. As a complex number, it turns and scales another by multiplying it.
using Point = std::complex<float>;

inline Point point_of(const Vec2& place) {
  return {place.x(), place.y()};
}

inline float dot(Point a, Point b) {
  return a.real() * b.real() + a.imag() * b.imag();
}

inline float cross(Point a, Point b) {
  return a.real() * b.imag() - a.imag() * b.real();
}

inline float squared(Point a) {
  return dot(a, a);
}

inline float length(Point a) {
  return std::sqrt(squared(a));
}

/// What turns and scales `a` to the direction of `b`, by the product of their lengths.
inline Point turn_between(Point a, Point b) {
  return {dot(a, b), cross(a, b)};
}

inline Point direction(Point a, Point otherwise = 1) {
  return squared(a) > 1e-20F ? a / length(a) : otherwise;
}

/// Far off any page, and safe to square. Transforms that are piled on each other are held within it.
inline float tamed(double length) {
  constexpr double kFarthest = 3e7;
  return static_cast<float>(std::fmin(std::fmax(length, -kFarthest), kFarthest));
}

/// Exactly `a` wherever the two are equal.
template <class Value>
Value mix(const Value& a, const Value& b, float share) {
  return a + (b - a) * share;
}

/// The cubic that leaves `a` and reaches `b` at these rates.
template <class Value>
Value hermite(Value a, Value b, Value leaving, Value arriving, float t) {
  return a + t * ((b - a) * (t * (3 - 2 * t)) + (1 - t) * ((1 - t) * leaving - t * arriving));
}

/// The share of the way from `a` to `b` that is nearest to `point`.
inline float foot_of(Point point, Point a, Point b) {
  return std::clamp(dot(point - a, b - a) / (squared(b - a) + 1e-12F), 0.0F, 1.0F);
}

struct Bounds {
  static constexpr float kFar = std::numeric_limits<float>::max();

  void extend(Point point, float reach = 0) {
    low = {std::min(low.real(), point.real() - reach), std::min(low.imag(), point.imag() - reach)};
    high = {std::max(high.real(), point.real() + reach), std::max(high.imag(), point.imag() + reach)};
  }
  [[nodiscard]] bool empty() const { return low.real() > high.real(); }
  [[nodiscard]] Point middle() const { return (low + high) / 2.0F; }
  [[nodiscard]] float diagonal() const { return empty() ? 0 : length(high - low); }

  Point low{kFar, kFar};
  Point high{-kFar, -kFar};
};

}  // namespace pegbar::paint
