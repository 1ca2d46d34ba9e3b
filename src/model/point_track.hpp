#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math.hpp"

namespace pegbar {

/// A 2D skeleton animation.
struct PointTrack {
  float rate = 24;  ///< Frames a second.
  std::vector<std::string> joints;
  std::vector<std::vector<std::optional<Vec2>>> frames;  ///< Each joint's pixel, with y down, where it is known.
};

}  // namespace pegbar
