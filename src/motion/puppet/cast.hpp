#pragma once

#include "model/point_track.hpp"
#include "motion/body/role.hpp"
#include "motion/puppet/inbetween.hpp"

namespace pegbar::motion {

/// An arm or a leg of a puppet.
struct CastLimb {
  int upper = kNone;      ///< The piece that starts at the shoulder or the hip.
  int lower = kNone;      ///< At the elbow or the knee; kNone in a limb of one piece.
  int extremity = kNone;  ///< The hand or the foot, if it has one.
  PointOn end;            ///< The wrist or the ankle, or else the limb's tip.

  [[nodiscard]] int last() const { return extremity == kNone ? end.piece : extremity; }
};

/// The order of the limbs wherever there are four.
enum CastPlace { kLeftArm, kRightArm, kLeftLeg, kRightLeg, kCastLimbs };

/// Which pieces play the parts of a person.
struct Cast {
  int hips = 0;
  int chest = 0;
  int head = kNone;
  std::array<std::optional<CastLimb>, kCastLimbs> limbs;

  [[nodiscard]] bool has_legs() const { return limbs[kLeftLeg] && limbs[kRightLeg]; }
};

/// By the pieces' names, or where those say nothing by where the limbs end.
Cast cast_of(const Puppet& puppet);

/// From the way that its feet and knees point: 270 if to the right, 90 if to the left, and otherwise 0.
float guess_yaw(const Puppet& puppet);

/// The joints of a flat character's clip, named as a tracker's are. Throws InputError if it has no legs to be found.
PointTrack track_of(const Character& character, const Clip& clip);

}  // namespace pegbar::motion
