#pragma once

#include <vector>

#include "motion/sketch/posture.hpp"

namespace pegbar::motion::sketch {

/// What one way of reading the strokes came to.
struct Solution {
  Posture posture;
  std::vector<int> posed;  ///< For each chain, how many of its nodes the strokes account for.
  bool traced = true;      ///< False if only the directions of the bones were taken.
  float explained = 0;     ///< The share of the ink that is no stray.
  float cost = 0;          ///< Of how it fits the ink that it explains.
  bool stands = false;     ///< The hips were posed, so that the body must be set on the ground again.
  float sole = 0;          ///< The y of the figure's lowest point, as drawn.
};

}  // namespace pegbar::motion::sketch
