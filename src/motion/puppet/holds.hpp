#pragma once

#include <span>

#include "motion/puppet/puppet.hpp"

namespace pegbar::motion {

/// A point of a piece that must be at a place.
struct Hold {
  int piece = 0;
  Point2 drawn;
  Point2 goal;
  std::optional<double> turn;  ///< That the piece must have, if it may not swivel.
};

/// Keeps a whole piece where it is.
Hold planted(const Puppet& puppet, const PuppetPose& pose, int piece);

enum class Limits { kKeep, kIgnore };

/// Meets the first hold by moving the whole puppet, and the others by bending the pins between them as little as it
/// can, the trunk least. False if it cannot meet them all; the pose is then as near as it came.
bool meet_holds(const Puppet& puppet, PuppetPose& pose, std::span<const Hold> holds, Limits limits = Limits::kKeep);

}  // namespace pegbar::motion
