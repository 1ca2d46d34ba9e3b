#pragma once

#include <span>

#include "motion/sketch/pose_by_sketch.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// For keys that carry no timing, at 24 frames a second.
inline constexpr int kFramesPerKey = 12;

/// A take through the poses, of which there must be one. The figure moves as it does across the pages, all at one
/// scale, and leaves the ground where it is drawn clear of it. `yaw` is the camera's, in degrees.
Take storyboard_take(const Body& body, std::span<const SketchedPose> keys, float yaw);

}  // namespace pegbar::motion
