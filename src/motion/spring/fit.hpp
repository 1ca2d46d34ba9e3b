#pragma once

#include "motion/spring/spring.hpp"

namespace pegbar::motion {

/// A spring that explains a length d by d'' + (b / m) d' + (k / m) (d - d₀) = drive × pull.
struct SpringFit {
  Spring spring;
  double drive = 1;      ///< Positive. Exactly 1, as for a real mass, unless another value fits clearly better.
  double explained = 0;  ///< R²: the share of the length's variance that the spring gives when it is run.
};

/// The frames that sharp_derivative loses at each end of curves with that many.
int derivative_margin(int frames);

/// The first or second derivative, unfiltered and true up to about a third of the rate.
Curves sharp_derivative(const Curves& curves, int order, double rate);

inline constexpr int kFewestFitFrames = 12;

/// Fits by least squares. `lengths` has at least kFewestFitFrames rows. Each column of `pulls` is an acceleration that
/// might be what pulls the bone longer, without the derivative's margins; the one that fits best is used.
SpringFit fit_spring(const Curves& lengths, const Curves& pulls, double rate);

}  // namespace pegbar::motion
