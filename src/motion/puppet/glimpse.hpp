#pragma once

#include "motion/puppet/lead.hpp"

namespace pegbar::motion {

/// A person's pose in a picture, whatever the skeleton. Turns are from standing upright.
struct Glimpse {
  struct Member {
    Point2 top, middle, end;
    double length = 0;  ///< Of its two bones; in the picture they may look shorter.
    double turn = 0;    ///< Of a foot.
    double height = 0;  ///< Over the ground.
    Grip grip = Grip::kNone;
  };

  double x = 0;
  double clearance = 0;
  double hips = 0, chest = 0, head = 0;
  std::array<std::optional<Member>, kCastLimbs> limbs;
};

/// Throws InputError if they have no limb in common with the puppet.
Lead lead_of(const std::vector<Glimpse>& glimpses, double rate, const Puppet& puppet);

}  // namespace pegbar::motion
