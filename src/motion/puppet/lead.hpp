#pragma once

#include "motion/puppet/cast.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// Which point of a piece has not moved since the frame before.
enum class Grip { kNone, kPin, kTip, kSole };

/// Another figure's motion as a puppet is to follow it, at the puppet's own scale.
struct Lead {
  struct Frame {
    PuppetPose pose;       ///< Of its place only the changes in x count.
    double clearance = 0;  ///< Of its lowest point, over the ground.
    std::vector<Grip> grips = {};
    std::vector<double> heights = {};  ///< Over the ground, of each piece that grips.
  };

  double rate = 24;
  std::vector<Frame> frames;
};

/// From a flat character: piece by piece if the two are built alike, and otherwise limb by limb.
/// Throws InputError if they have nothing in common.
Lead lead_of(const Character& source, const Clip& clip, const Puppet& puppet);

/// From a body in space that faces +Z, as a camera at `yaw` degrees sees it. Throws InputError if the puppet has no
/// legs or arms to be found.
Lead lead_of(const Body& body, const Take& take, const Puppet& puppet, float yaw);

/// Takes the lead's angles, and places the puppet so that what grips does not slide.
std::vector<PuppetPose> follow_lead(const Puppet& puppet, const Lead& lead);

}  // namespace pegbar::motion
