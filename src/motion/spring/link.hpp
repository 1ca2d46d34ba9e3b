#pragma once

#include <vector>

#include "motion/spring/chains.hpp"
#include "motion/spring/flesh.hpp"

namespace pegbar::motion {

/// A loose bone with all that hangs from it, taken as one stiff piece. Vectors are from its joint, and lie as they do
/// in the neutral stance.
struct Link {
  int joint = kNone;
  Vec3 arm = Vec3::Zero();   ///< To the farthest end of the piece.
  float length = 0;          ///< Of the bone itself.
  std::vector<Vec3> points;  ///< Spread over the piece's surface.

  /// How much of the turn that would clear a point at that distance is this joint's to make. It must clear its own
  /// bone, and helps those below it so that the chain curves instead of kinking.
  [[nodiscard]] float duty(float distance) const { return 1 - 0.45F * smoothstep(length, 1.8F * length, distance); }
};

/// `drawn` gives the chain's shape.
Link link_of(const Body& body, const std::vector<Flesh>& flesh, const LooseChain& chain, const Stance& drawn,
             int joint);

}  // namespace pegbar::motion
