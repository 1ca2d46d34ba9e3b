#pragma once

#include <array>
#include <complex>
#include <span>

#include "core/plane.hpp"

/// Bounded distortion harmonic interpolation (Chien, Chen and Weber 2016; Barbieri 3.1.3).
namespace pegbar::geometry {

/// A polynomial in z, plus the conjugate of another. Both are in w = (z - centre) / radius.
struct HarmonicMap {
  static constexpr int kTerms = 5;
  using Polynomial = std::array<std::complex<double>, kTerms>;  ///< By rising power.

  Point2 centre = Point2::Zero();
  double radius = 1;
  Polynomial holomorphic{0, 1};
  Polynomial conjugated{};

  [[nodiscard]] Point2 operator()(const Point2& point) const;

  /// 0 where it keeps angles, and 1 or more where it folds.
  [[nodiscard]] double distortion(const Point2& point) const;

  /// The map of the same domain that moves nothing.
  [[nodiscard]] HarmonicMap unmoved() const;
};

/// The nearest map to the correspondences that does not come near to folding between them. There must be one at least.
/// Maps that are fitted from the same points have the same centre.
HarmonicMap fit_harmonic(std::span<const Point2> from, std::span<const Point2> to);

/// Where a point is a share `t` of the way from one map to another of the same centre. That map is harmonic too, and
/// at each point no more distorted than the worse of the two.
Point2 harmonic_between(const HarmonicMap& first, const HarmonicMap& last, double t, const Point2& point);

/// The same for two linear maps that do not mirror.
Linear2 harmonic_between(const Linear2& first, const Linear2& last, double t);

}  // namespace pegbar::geometry
