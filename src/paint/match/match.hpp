#pragma once

#include "paint/trace.hpp"

namespace pegbar::paint {

/// Places, counted in nodes, that are the same on two lines.
struct Knot {
  float from = 0;
  float to = 0;
};

/// A stretch of a line in one pose that is a stretch of a line in another.
struct Link {
  Strand from;
  Strand to;
  std::vector<Knot> knots;  ///< `from` rises. `to` rises or falls, and on a closed line may go round its start.
};

/// Which stretch of each line is which, whatever their order, direction or splitting. A line's links cover it once, or
/// it has none. Traces of one identity are linked from start to end, and pinned ones whole; a fill is never divided.
std::vector<Link> match_poses(const Traces& from, const Traces& to, std::span<const MatchPin> pins = {});

}  // namespace pegbar::paint
