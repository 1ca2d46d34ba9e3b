#pragma once

#include <span>
#include <vector>

#include "motion/sketch/armature.hpp"

namespace pegbar::motion::sketch {

/// Bounds on the factor by which a bone is stretched.
inline constexpr float kShortest = 0.25F;
inline constexpr float kLongest = 4;

/// The rig's parameters.
struct Posture {
  Vec2 origin = Vec2::Zero();  ///< Of the hips, in the sketch's units.
  float scale = 1;             ///< The body's height in those units.
  std::vector<Vec3> turns;     ///< For each node, a rotation vector.
  std::vector<float> lengths;  ///< For each node, a factor on its offset.
};

Posture start_posture(const Armature& armature);

/// Where a posture puts the nodes, in the sketch's units.
struct Frames {
  std::vector<Quat> turns;
  std::vector<Vec3> points;
  float scale = 1;
};

Frames frames_of(const Armature& armature, const Posture& posture);

/// The body in that posture, with its hips where they started.
Stance to_stance(const Body& body, const Armature& armature, const Posture& posture);

/// The joints' turns from their parents.
std::vector<Quat> local_turns(const Body& body, const Stance& stance);

/// A stance with those turns from the parents and those stretches, which may be empty. The hips, and what does not
/// descend from them, are as in `base`, but for the hips' turn.
Stance from_parents(const Body& body, Stance base, std::span<const Quat> locals, std::vector<float> stretches);

}  // namespace pegbar::motion::sketch
