#pragma once

#include <vector>

#include "motion/sketch/pose_by_sketch.hpp"

namespace pegbar::ops {

/// Where the character would be on the sketch's page, or on a picture placed in it, if that were a view of its art or
/// a render from that yaw, or if the character filled its height.
std::vector<motion::Framing> page_framings(const Character& character, const motion::Body& body, const Sketch& sketch,
                                           float yaw);

}  // namespace pegbar::ops
