#pragma once

#include <rapidcheck.h>

#include "core/rotation.hpp"
#include "model/character.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"
#include "support/mannequin.hpp"

/// The same figure as other programs would store it.
namespace pegbar::testing {

inline float any_between(float least, float most) {
  return std::lerp(least, most, static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 1001))) / 1000);
}

inline MannequinShape any_shape() {
  return {.leg = any_between(0.3F, 1.1F),
          .trunk = any_between(0.45F, 0.7F),
          .arm = any_between(0.35F, 0.55F),
          .head = any_between(0.2F, 0.7F),
          .hip_width = any_between(0.15F, 0.35F),
          .arm_droop = any_between(0, 70)};
}

inline void forget_names(Character& character) {
  for (Joint& joint : character.joints) joint.name.clear();
}

/// Gives every joint axes of its own, and moves no joint or vertex. The character must have no clips.
inline void scramble_axes(Character& character) {
  std::vector<Affine> world = rig::world_transforms(character, rig::rest_pose(character));
  for (int index = 0; index < count(world); ++index) {
    const Quat turn = rotation_by({any_between(-2, 2), any_between(-2, 2), any_between(-2, 2)});
    Joint& joint = character.joints[index];
    world[index] = world[index] * turn;
    joint.rest = rig::to_transform(joint.parent == kNone ? world[index] : world[joint.parent].inverse() * world[index]);
    for (Skin& skin : character.skins) skin.inverse_binds[index] = turn.conjugate() * skin.inverse_binds[index];
  }
}

/// Turns and scales the whole, with its clips, by its first joint.
inline void change_space(Character& character, const Quat& turn, float unit) {
  character.joints[0].rest.rotation = turn * character.joints[0].rest.rotation;
  character.joints[0].rest.scale *= unit;
}

/// Where each joint is at a time in the clip.
inline std::vector<Vec3> points_at(const Character& character, const Clip& clip, float seconds) {
  std::vector<Vec3> points;
  for (const Affine& joint : rig::world_transforms(character, rig::sample(character, clip, seconds))) {
    points.emplace_back(joint.translation());
  }
  return points;
}

}  // namespace pegbar::testing
