#pragma once

#include <string>
#include <vector>

#include "model/character.hpp"
#include "motion/body/role.hpp"

namespace pegbar::motion {

/// A body at one moment, in the world, with +Y up and the file's own unit. Each list has an entry for every joint.
struct Stance {
  std::vector<Quat> turns;  ///< From the neutral stance, so a turn means the same on every rig.
  std::vector<Vec3> points;
  /// How many times as long the flesh on each bone is; it thins to keep its volume. Empty if all are 1.
  /// This moves no joint: whoever stretches a bone moves the points too.
  std::vector<float> stretches;
  float girth = 1;  ///< Widens all stretched flesh, to make up the volume that blending between bones loses.
};

/// A joint and the bone that starts at it. Vectors are as they lie in the neutral stance.
struct Bone {
  std::string name;
  int parent = kNone;  ///< As a body has it, which a file may not: a foot that hangs from the root has its shin here.
  int next = kNone;    ///< The child at which the bone ends, if any does.
  Role role = Role::kOther;
  Side side = Side::kMiddle;
  Vec3 offset = Vec3::Zero();  ///< From the parent, or from the origin.
  Vec3 span = Vec3::Zero();    ///< To `next`, or else to the far end of its flesh. May be zero.
  std::vector<Vec3> hull;      ///< The outermost vertices that mostly follow it, from the joint. Empty if none do.
  Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();  ///< The joint's own, with their scale.
};

/// An arm or a leg. The three joints are in a line of descent, with or without others between them.
struct Limb {
  Side side = Side::kMiddle;
  int upper = kNone;  ///< The shoulder or the hip. Always there.
  int lower = kNone;  ///< The elbow or the knee; kNone in a limb of one bone.
  int end = kNone;    ///< The wrist or the ankle, or the tip of a limb with neither; kNone if no joint is there.
  int toe = kNone;    ///< The ball of the foot.
  Vec3 hinge = Vec3::UnitX();  ///< `lower` flexes by a positive turn about this.
};

/// What a skeleton is, whatever its names, axes, unit and rest pose.
///
/// In the neutral stance it stands on y = 0 and faces +Z, with its left at +X. An upright body's legs hang straight,
/// its feet are flat, and its arms point straight out to the sides, palms down, with elbows that flex toward +Z. Its
/// trunk and head, and all of a body that is not upright, have the shape that they have at rest.
struct Body {
  std::vector<Bone> bones;  ///< One for each of the character's joints, at the same index.
  std::vector<int> order;   ///< Every joint, each after its parent.
  int hips = kNone;         ///< Carries all of the body, and has no parent here. kNone only if there are no joints.
  int root = kNone;  ///< The joint above the hips that a game engine would move the character by, if there is one.
  std::vector<int> spine;  ///< From the hips, which it includes, through the neck to the head.
  int chest = kNone;       ///< The joint of the spine that carries the highest arms, or else the last before the neck.
  int head = kNone;
  std::vector<Limb> arms;           ///< From the head down.
  std::vector<Limb> legs;           ///< From the tail forward.
  bool upright = false;             ///< A biped with a standing trunk, unlike a dog, a dinosaur or a lamp.
  float height = 0;                 ///< Of the neutral stance, with its flesh.
  float ground = 0;                 ///< The y on which its mesh stands at rest; 0 for a bare skeleton.
  Quat facing = Quat::Identity();   ///< About +Y, from +Z to the way that it faces at rest.
  Quat to_y_up = Quat::Identity();  ///< From the file's space to that of stances.
  Stance rest;
};

/// Finds the anatomy from structure, geometry and names. Any skeleton has one, if only a spine. Where the rest pose is
/// no pose at all, as in some capture files, the character's first clip shows how it stands.
Body study_body(const Character& character);

/// The stance in which no joint is turned.
Stance neutral_stance(const Body& body);

/// The stance in which the character's joints have these transforms to the file's world.
Stance to_stance(const Body& body, const std::vector<Affine>& world);

/// Sets the points of all that descends from `top` by their turns and offsets. kNone places every joint with a parent.
void place_joints(const Body& body, Stance& stance, int top = kNone);

/// Turns a joint about its own point by a rotation in the world, with all that descends from it.
void turn_branch(const Body& body, Stance& stance, int joint, const Quat& rotation);

/// Likewise, so that the joint has this turn.
void set_turn(const Body& body, Stance& stance, int joint, const Quat& turn);

/// Moves a joint with all that descends from it.
void shift_branch(const Body& body, Stance& stance, int joint, const Vec3& by);

/// The least y of a bone's flesh, or of its joint if it has none.
float lowest_point(const Body& body, const Stance& stance, int joint);

/// The least y of all that the hips carry, but for what is loose.
float lowest_point(const Body& body, const Stance& stance);

/// Moves the hips and all that they carry.
void shift_body(const Body& body, Stance& stance, const Vec3& by);

/// Whether `joint` is `ancestor` or descends from it.
bool descends(const Body& body, int joint, int ancestor);

}  // namespace pegbar::motion
