#pragma once

#include "core/progress.hpp"
#include "model/hints.hpp"
#include "model/point_track.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// Turns a 2D animation into a take of the body, a frame for each frame. The camera is orthographic and level, at `yaw`
/// degrees about +Y from +Z. Throws InputError if the track shows too little of a figure.
Take lift(const PointTrack& track, const Body& body, float yaw, const JointMap& overrides = {},
          const Progress& progress = {});

}  // namespace pegbar::motion
