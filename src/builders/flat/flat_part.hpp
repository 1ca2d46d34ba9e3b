#pragma once

#include <string>
#include <vector>

#include "model/character.hpp"

namespace pegbar::builders {

/// One part of a flat figure, in one view.
struct FlatPart {
  std::string name;        ///< From its place on the body, so that it outlives a redraw: `torso`, `arm.L`, `arm2.L`.
  int parent = kNone;      ///< Comes before its children. The trunk has none.
  std::vector<Vec2> line;  ///< On the canvas: its joint, each place where it bends, and its far end.
  float radius = 0;        ///< Half its width at its joint, in pixels.
  int order = 0;           ///< Higher is nearer.
  Mask visible;            ///< Of the figure's cel: the pixels that show it. Each painted pixel shows one part.
};

}  // namespace pegbar::builders
