#pragma once

#include "rig/pose.hpp"

namespace pegbar::rig {

/// Seconds between two keys that stand for a jump.
inline constexpr float kInstant = 1e-4F;

/// A clip that passes through these poses, with only the tracks and keys that it takes to come within `tolerance`
/// metres for each joint at arm's length. A track that only ever jumps is stepped. There must be a time.
Clip clip_through(const Character& character, const std::vector<float>& times, const std::vector<Pose>& poses,
                  float tolerance);

}  // namespace pegbar::rig
