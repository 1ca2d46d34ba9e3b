#pragma once

#include <functional>

#include "builders/flat/find_parts/stems.hpp"

namespace pegbar::builders::parting {

// In pixels. A thinner ribbon is one thick line.
inline constexpr float kThinnestRibbon = 4;

/// Where a ribbon may start, and which way.
struct RibbonStart {
  Ball ball;
  float angle = 0;
};

struct RibbonRules {
  float thinnest = 0;  ///< Radii.
  float thickest = 0;
  float longest = 0;
  float outline = 0.75F;  ///< What a side is worth that runs along the outline, which is always clear.
  /// Whether it may reach a ball, going that way.
  std::function<bool(const Ball&, const Vec2& heading)> allows;
};

struct Ribbon {
  Way way;
  float evidence = 0;  ///< About the length along which both its sides are clearly drawn.
};

/// The band that is best drawn by a line down each side, as a limb is where it lies over the body. A beam search lets
/// it bend, swell and cross short gaps. Empty if there is none.
Ribbon follow_ribbon(const Tracing& tracing, const std::vector<RibbonStart>& starts, const RibbonRules& rules);

}  // namespace pegbar::builders::parting
