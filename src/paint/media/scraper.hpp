#pragma once

#include "paint/media/coat.hpp"

namespace pegbar::paint {

inline constexpr float kStampReach = 1.8F;  ///< From a line to the corner of a tip that has strayed, in its radii.

/// The touches that cut these lines, which are on the raster, as far as they show in `view`. They are spaced by the
/// nodes' streaks, so each stays with its piece of the line.
std::vector<Stamp> stamps_along(const std::vector<std::vector<Node>>& lines, const Brush& brush, const Raster& raster,
                                const Bounds& view);

}  // namespace pegbar::paint
