#pragma once

#include <vector>

#include "motion/sketch/stick/labelling.hpp"

namespace pegbar::motion::sketch {

/// How far, in heights, a limb tends to start from where it should.
inline constexpr float kTracedAttachment = 0.035F;
inline constexpr float kFreehandAttachment = 0.06F;

/// A trail taken for the spine of a build.
struct Stem {
  const Trail* trail;
  const Build* build;
  float scale;
  float cost;    ///< Of its lean, and of missing the ring.
  float misfit;  ///< Of its bends, and of its size beside the rest of the ink.
  float rank;
};

/// Where a limb is looked for: within `reach` of `at`, and by choice at `at` itself.
struct Socket {
  Vec2 at;
  float reach;
};

/// The trails that are likeliest to be the spine, best first.
std::vector<Stem> likely_stems(const StickFigure& figure, std::span<const Build> builds);

/// One for each chain.
std::vector<Socket> sockets_of(const StickFigure& figure, const Stem& stem);

/// The height of a figure of that build with that much ink.
float scale_by_ink(const StickFigure& figure, const Build& build);

}  // namespace pegbar::motion::sketch
