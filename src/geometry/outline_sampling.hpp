#pragma once

#include "geometry/triangulate.hpp"

namespace pegbar::geometry {

float perimeter(const Outline& outline);

/// The same outline through its corners and through evenly spaced points between them, at most about `spacing` apart.
/// Wiggles much smaller than that, such as the steps of pixels, are smoothed away without shrinking it.
Outline resample(const Outline& outline, float spacing);

}  // namespace pegbar::geometry
