#pragma once

#include <optional>
#include <vector>

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// One joint's pixel in each frame, where it is known. Empty if it never is.
using Pixels = std::vector<std::optional<Vec2>>;

/// One joint's way through the picture, with y up, in a unit that makes the figure about 1 across.
struct Trail {
  std::vector<Vec2> seen;    ///< With the gaps filled in.
  std::vector<float> trust;  ///< 1 for a sound point; near 0 in a gap or for a glitch.
  std::vector<Vec2> smooth;  ///< Without the jitter.
};

/// All that the camera saw.
struct Sighting {
  int frames = 0;
  float rate = 24;
  float jitter = 0;           ///< The standard deviation of a point as it was seen.
  float blur = 0;             ///< And of a smooth one.
  std::vector<Trail> trails;  ///< For each joint of the body; empty for one that is never seen.

  [[nodiscard]] bool shows(int joint) const { return joint != kNone && !trails[joint].seen.empty(); }
};

/// A Gaussian mean over `spread` frames which, unlike `smoothed`, stays within the values at the ends too.
std::vector<float> mean_nearby(const std::vector<float>& values, float spread);

/// The nearest of a joint's ancestors that is seen, or kNone.
int seen_above(const Body& body, const Sighting& sighting, int joint);

/// Fills the gaps, measures the jitter and takes it out. The hips must be among the joints that are known.
/// Throws InputError if the points never part from each other.
Sighting follow_trails(const Body& body, const std::vector<Pixels>& pixels, float rate);

}  // namespace pegbar::motion
