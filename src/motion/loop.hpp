#pragma once

#include "motion/take.hpp"

/// The two ends of a take.
namespace pegbar::motion {

/// Replaces a first frame that is a calibration pose with the one that the motion implies, so no frame's time changes.
void drop_calibration(const Body& body, Take& take);

/// Marks a take that is a cycle already. One that stops a frame short of its first pose, as cycles in BVH do, is given
/// that frame, and then this returns true.
bool notice_loop(const Body& body, Take& take);

/// Bends the take, by a little on every frame, so that it ends as it starts and at the same speed. Feet make up their
/// part while they are in the air.
void join_ends(const Body& body, Take& take);

/// Cuts the take to the longest stretch whose ends nearly match, and joins them. A loop is left as it is.
/// Gives the number of frames that were cut from the start.
int close_loop(const Body& body, Take& take);

}  // namespace pegbar::motion
