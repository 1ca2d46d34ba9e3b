#pragma once

#include <vector>

#include "motion/sketch/armature.hpp"

namespace pegbar::motion::sketch {

/// One way of drawing the character as a stick figure.
struct Build {
  /// In the character's own proportions, so that a short line is a bone that points toward the viewer or away.
  /// Otherwise it is freehand, and only directions count.
  bool traced = true;
  bool barless = false;        ///< Traced, but with lines from the spine straight to the elbows and knees.
  std::vector<int> spine;      ///< The nodes from the hips up to where the line stops, or to the middle of a ring.
  std::vector<float> lengths;  ///< Of the line that ends at each node, in heights.
  std::vector<float> climbs;   ///< For each node of the spine, how long the line up to it looks at rest.
  std::vector<float> seen;     ///< For each node, how much of that length shows at rest.
  float cost = 0;

  /// Of the chain's bones between two places in it.
  [[nodiscard]] float length(const Chain& chain, int from, int to) const;
};

/// `ringed` says that the head is drawn as a ring.
std::vector<Build> builds_of(const Armature& armature, bool ringed);

}  // namespace pegbar::motion::sketch
