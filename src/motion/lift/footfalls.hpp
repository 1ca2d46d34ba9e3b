#pragma once

#include <vector>

#include "motion/lift/figure.hpp"

namespace pegbar::motion {

/// An ankle or the ball of a foot.
struct Sole {
  int joint = kNone;
  int leg = kNone;             ///< Among the body's.
  std::vector<float> bearing;  ///< For each frame, from 1 where it is planted to 0 in the air.
};

/// What the picture alone shows of the feet on the ground.
struct Footfalls {
  std::vector<Sole> soles;
  bool in_place = false;  ///< The planted feet slide, as on a treadmill.
};

Footfalls find_footfalls(const Figure& figure);

/// A depth from the hips at which a joint should be.
struct FootPin {
  int joint = kNone;
  float depth = 0;
  float firmness = 0;
};

/// The hips' depth in each frame, from 0, that keeps the planted feet most nearly still.
std::vector<float> path_in_depth(const Figure& figure, const Footfalls& footfalls, const Turns& turns);

/// For each frame, where the planted feet must be if they are not to slide in depth at all.
std::vector<std::vector<FootPin>> pin_feet(const Figure& figure, const Footfalls& footfalls, const Turns& turns);

}  // namespace pegbar::motion
