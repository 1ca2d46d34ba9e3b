#pragma once

#include <vector>

#include "motion/spring/curves.hpp"

namespace pegbar::motion {

/// A limb that the body may stand on.
struct Support {
  Limb limb;
  bool is_leg = false;
  Curves holds;  ///< For each frame, 1 if its end must keep its place, easing to 0.
};

/// A limb holds while its end is near the bottom of the body. That takes in every contact, whatever the ground's
/// height, and the approach to it, so nothing has to catch up when a foot lands.
std::vector<Support> find_supports(const Body& body, const Take& take);

/// Moves a take whose bones have been stretched back onto what it stood on in `plain`, and out of the ground.
void restore_supports(const Body& body, const std::vector<Support>& supports, const Take& plain, Take& take);

}  // namespace pegbar::motion
