#pragma once

#include "model/character.hpp"

namespace pegbar::testing {

/// Lengths are in metres, and angles in degrees.
struct MannequinShape {
  float leg = 0.86F;  ///< From hip to ankle.
  float trunk = 0.5F;
  float arm = 0.56F;  ///< From shoulder to wrist.
  float head = 0.22F;
  float hip_width = 0.2F;
  float arm_droop = 0;  ///< 0 is a T-pose, and 45 an A-pose.
  int arm_pairs = 1;
  bool tail = false;
  bool fleshed = true;  ///< With a skinned box round each bone.
};

/// A biped that stands on y = 0 and faces +Z. Its joints are `root`, `hips`, `spine`, `chest`, `neck`, `head`, and for
/// the sides `.L` and `.R`: `collar`, `upper_arm`, `forearm`, `hand`, `thigh`, `shin`, `foot`, `toe`. Each chain ends
/// in a tip, such as `hand_tip.L`. Further arms are `upper_arm2.L` and so on, and a tail is `tail`, `tail_2`, `tail_3`.
Character mannequin(const MannequinShape& shape = {});

/// Throws if there is none.
int joint_named(const Character& character, const std::string& name);

struct Gait {
  float rate = 30;
  float cycles = 2;  ///< Each is two steps and takes a second.
  bool in_place = false;
};

/// How far a mannequin goes along +Z in one cycle of its walk.
float stride_of(const MannequinShape& shape);

/// A walk for the mannequin of that shape. The left foot is flat on the ground and exactly still for the first 0.6 of
/// each cycle, and the right foot half a cycle later.
Clip mannequin_walk(const MannequinShape& shape = {}, const Gait& gait = {});

}  // namespace pegbar::testing
