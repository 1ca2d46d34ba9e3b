#pragma once

#include <vector>

#include "model/hints.hpp"
#include "model/point_track.hpp"
#include "motion/lift/trails.hpp"

namespace pegbar::motion {

/// The body that plays a track, and which point each of its joints follows.
struct Casting {
  const Body& player;  ///< The character's, if the track has its joints; or else the stand-in.
  std::vector<Pixels> pixels;
  JointMap onward;  ///< The user's overrides that are left for retargeting from the player.
};

/// Goes by names. Throws InputError if they show too little of a figure, or if `overrides` names a joint that is not
/// there.
Casting cast_track(const PointTrack& track, const Body& body, const JointMap& overrides);

}  // namespace pegbar::motion
