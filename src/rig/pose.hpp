#pragma once

#include <vector>

#include "model/character.hpp"

namespace pegbar::rig {

/// Everything about a part that can be keyed. The fields mean what Part's do.
struct PartState {
  std::vector<float> morph_weights;
  Vec4 tint = Vec4::Ones();
  int order = 0;
  int shown = 0;
  BlendMode blend = BlendMode::kNormal;
  bool visible = true;
};

/// A character at one moment.
struct Pose {
  std::vector<Transform> joints;  ///< Each in its parent's space.
  std::vector<PartState> parts;
};

Pose rest_pose(const Character& character);

/// The time of the clip's last key, in seconds.
float duration(const Clip& clip);

/// How many numbers make one value of the track, which must have a key.
int value_size(const Track& track);

/// The value of a track that has a key. The first and last keys hold before and after.
Eigen::VectorXf sample(const Track& track, float seconds);

/// The rest pose, with whatever the clip drives set to its value at that time.
Pose sample(const Character& character, const Clip& clip, float seconds);

/// Sets whatever the clip drives to its value at that time.
void apply(const Character& character, const Clip& clip, float seconds, Pose& pose);

/// Moves a transform by this share of the way to another, turning the short way round.
void mix(Transform& from, const Transform& to, float share);

/// Likewise. What cannot be mixed, such as a drawing, changes halfway.
void mix(PartState& from, const PartState& to, float share);

/// From each joint's space to the world's.
std::vector<Affine> world_transforms(const Character& character, const Pose& pose);

/// Whether a part lies within the run of the order that a mask holds for.
bool is_masked(const Character& character, const Pose& pose, int part, int mask);

}  // namespace pegbar::rig
