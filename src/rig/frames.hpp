#pragma once

#include "model/clip.hpp"

namespace pegbar::rig {

/// Evenly spaced moments.
struct Frames {
  double start = 0;        ///< Seconds.
  double step = 1.0 / 30;  ///< Seconds.
  int count = 1;

  [[nodiscard]] float time(int frame) const { return static_cast<float>(start + frame * step); }
};

/// From a clip's first key to its last: at the rate of its own keys where they lie on an even beat, and otherwise at
/// 24 a second or more. Throws InputError past the limit on frames.
Frames frames_of(const Clip& clip);

}  // namespace pegbar::rig
