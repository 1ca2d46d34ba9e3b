#include "motion/body/body.hpp"

#include <limits>

#include "core/rotation.hpp"
#include "motion/body/layout.hpp"

namespace pegbar::motion {
namespace {

/// Calls `visit` with each joint that descends from `top`, parents first. `top` is not among them.
void for_descendants(const Body& body, int top, const auto& visit) {
  std::vector<char> inside(body.bones.size());
  inside[top] = 1;
  for (const int joint : body.order) {
    const int parent = body.bones[joint].parent;
    if (parent == kNone || inside[parent] == 0) continue;
    inside[joint] = 1;
    visit(joint);
  }
}

}  // namespace

Body study_body(const Character& character) {
  Body body;
  if (character.joints.empty()) return body;
  const Survey survey = survey_skeleton(character);
  const Layout layout = find_layout(survey, /*faces_z=*/!character.views.empty());
  find_anatomy(character, survey, layout, body);
  find_neutral(character, survey, layout, body);
  return body;
}

Stance neutral_stance(const Body& body) {
  Stance stance;
  stance.turns.assign(body.bones.size(), Quat::Identity());
  for (const Bone& bone : body.bones) stance.points.push_back(bone.offset);
  place_joints(body, stance);
  return stance;
}

Stance to_stance(const Body& body, const std::vector<Affine>& world) {
  Stance stance;
  stance.turns.resize(world.size());
  stance.points.resize(world.size());
  for (int joint = 0; joint < count(world); ++joint) {
    const Quat own = rotation_of(world[joint].linear()) * rotation_of(body.bones[joint].axes).conjugate();
    stance.turns[joint] = body.to_y_up * own;
    stance.points[joint] = body.to_y_up * world[joint].translation();
  }
  return stance;
}

void place_joints(const Body& body, Stance& stance, int top) {
  const auto place = [&](int joint) {
    const Bone& bone = body.bones[joint];
    if (bone.parent != kNone)
      stance.points[joint] = stance.points[bone.parent] + stance.turns[bone.parent] * bone.offset;
  };
  if (top == kNone) {
    std::ranges::for_each(body.order, place);
  } else {
    for_descendants(body, top, place);
  }
}

void turn_branch(const Body& body, Stance& stance, int joint, const Quat& rotation) {
  const Vec3 pivot = stance.points[joint];
  const auto turn = [&, by = rotation](int turned) {
    stance.turns[turned] = (by * stance.turns[turned]).normalized();
    stance.points[turned] = pivot + by * (stance.points[turned] - pivot);
  };
  turn(joint);
  for_descendants(body, joint, turn);
}

float lowest_point(const Body& body, const Stance& stance, int joint) {
  const std::vector<Vec3>& hull = body.bones[joint].hull;
  Vec3 up = stance.turns[joint].conjugate() * Vec3::UnitY();
  if (!stance.stretches.empty()) {
    const Vec3 along = body.bones[joint].span.normalized();
    const float girth = 1 / std::sqrt(stance.stretches[joint]);
    up = girth * up + (stance.stretches[joint] - girth) * up.dot(along) * along;
  }
  float below = hull.empty() ? 0 : std::numeric_limits<float>::max();
  for (const Vec3& point : hull) below = std::min(below, up.dot(point));
  return stance.points[joint].y() + below;
}

float lowest_point(const Body& body, const Stance& stance) {
  const bool fleshed = std::ranges::any_of(body.bones, [](const Bone& bone) { return !bone.hull.empty(); });
  float lowest = lowest_point(body, stance, body.hips);
  for_descendants(body, body.hips, [&](int joint) {
    const Bone& bone = body.bones[joint];
    if (!is_loose(bone.role) && !(fleshed && bone.hull.empty()))
      lowest = std::min(lowest, lowest_point(body, stance, joint));
  });
  return lowest;
}

void set_turn(const Body& body, Stance& stance, int joint, const Quat& turn) {
  turn_branch(body, stance, joint, turn * stance.turns[joint].conjugate());
}

void shift_branch(const Body& body, Stance& stance, int joint, const Vec3& by) {
  const auto shift = [&, step = by](int shifted) { stance.points[shifted] += step; };
  shift(joint);
  for_descendants(body, joint, shift);
}

void shift_body(const Body& body, Stance& stance, const Vec3& by) {
  shift_branch(body, stance, body.hips, by);
}

bool descends(const Body& body, int joint, int ancestor) {
  while (joint != kNone && joint != ancestor) joint = body.bones[joint].parent;
  return joint != kNone;
}

}  // namespace pegbar::motion
