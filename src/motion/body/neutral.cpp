#include <limits>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/body/layout.hpp"

namespace pegbar::motion {
namespace {

// A joint bent further than this shows which way it flexes.
constexpr float kTellingBend = radians(25);
// A mesh's arm is not rolled further than this to suit its elbow, which would wring the shoulder.
constexpr float kMostRoll = radians(45);
// A hand keeps this much of the angle that it has to its forearm, since its direction is only roughly known.
constexpr float kWristPlay = radians(15);
// A hand that is thinner than this for its breadth has a palm to go by.
constexpr float kFlatHand = 0.8F;
// How steeply a flat foot runs down from its ankle to its ball.
constexpr float kInstep = radians(30);
// These are shares of the height.
constexpr float kFootOnGround = 0.04F;
constexpr float kFloorAtZero = 0.15F;

/// Where a bone of a limb points: at the joint `to`, or along its own flesh.
Vec3 direction(const Body& body, const Stance& stance, int joint, int to) {
  const Vec3 span = stance.turns[joint] * body.bones[joint].span;
  return (to == kNone ? span : Vec3(stance.points[to] - stance.points[joint])).normalized();
}

void aim(const Body& body, Stance& stance, int joint, int to, const Vec3& way) {
  if (joint != kNone) turn_branch(body, stance, joint, rotation_between(direction(body, stance, joint, to), way));
}

/// Rolls a limb whose middle joint is bent, so that it bends toward `way`.
void roll_to_flex(const Body& body, const Limb& limb, const Survey& survey, const Vec3& way, Stance& stance) {
  if (limb.lower == kNone) return;
  const Vec3 along = direction(body, stance, limb.upper, limb.lower);
  const Vec3 lower = direction(body, stance, limb.lower, limb.end);
  const float roll = std::atan2(along.dot(lower.cross(way)), lower.dot(way));
  // A mean pose has nothing else to go by.
  const float telling = survey.averaged ? kTellingBend / 5 : kTellingBend;
  if (angle_between(lower, along) > telling && (!survey.fleshed || std::abs(roll) < kMostRoll)) {
    turn_branch(body, stance, limb.upper, rotation_by(roll * along));
  }
}

/// Takes the slouch and the twist out of a mean pose.
void straighten_trunk(const Body& body, Stance& stance) {
  for (const int joint : body.spine) {
    if (joint != body.hips) aim(body, stance, joint, kNone, Vec3::UnitY());
  }
  if (body.arms.size() != 2 || body.chest == body.hips) return;
  const auto start = [&](const Limb& arm) -> Vec3 {
    const int collar = body.bones[arm.upper].parent;
    const bool leaves_middle = body.bones[collar].role == Role::kCollar && !body.bones[collar].offset.isZero();
    return static_cast<float>(arm.side) * stance.points[leaves_middle ? collar : arm.upper];
  };
  const Vec3 across = start(body.arms[0]) + start(body.arms[1]);
  if (across.x() > 0.02F * body.bones[body.arms[0].upper].span.norm()) {
    turn_branch(body, stance, body.chest, rotation_between(Vec3(across.x(), 0, across.z()), Vec3::UnitX()));
  }
}

/// Artists draw a hand flat to the viewer. Turns such a one palm down, half at the wrist and half along the forearm.
void turn_palm_down(const Body& body, const Limb& arm, Stance& stance) {
  Box3 box;
  for (int joint = 0; joint < count(body.bones); ++joint) {
    if (!descends(body, joint, arm.end)) continue;
    for (const Vec3& point : body.bones[joint].hull) box.extend(stance.points[joint] + stance.turns[joint] * point);
  }
  if (box.isEmpty() || box.sizes().z() > kFlatHand * box.sizes().y()) return;
  for (const int joint : {arm.lower, arm.end}) turn_branch(body, stance, joint, rotation_by(kPi / 4 * Vec3::UnitX()));
}

void spread_arm(const Body& body, const Limb& arm, const Survey& survey, Stance& stance) {
  const Vec3 out = static_cast<float>(arm.side) * Vec3::UnitX();
  aim(body, stance, arm.upper, arm.lower == kNone ? arm.end : arm.lower, out);
  if (arm.lower == kNone) return;
  roll_to_flex(body, arm, survey, Vec3::UnitZ(), stance);
  aim(body, stance, arm.lower, arm.end, out);
  if (arm.end == kNone) return;
  const Vec3 to_straight = rotation_vector(rotation_between(direction(body, stance, arm.end, kNone), out));
  const float excess = std::max(to_straight.norm() - kWristPlay, 0.0F);
  turn_branch(body, stance, arm.end, rotation_by(excess * to_straight.normalized()));
  turn_palm_down(body, arm, stance);
}

void stand_leg(const Body& body, const Limb& leg, const Survey& survey, float ground, Stance& stance) {
  float sole = std::numeric_limits<float>::max();
  for (const int joint : survey.tree(leg.upper)) sole = std::min(sole, lowest_point(body, stance, joint));
  const bool bent = leg.lower != kNone && angle_between(direction(body, stance, leg.upper, leg.lower),
                                                        direction(body, stance, leg.lower, leg.end)) > kTellingBend;
  // Capture skeletons splay a straight leg together with its foot. Any other foot on the ground is flat already.
  const bool flat = sole < ground + kFootOnGround * survey.size && (survey.fleshed || bent) && !survey.averaged;
  aim(body, stance, leg.upper, leg.lower == kNone ? leg.end : leg.lower, -Vec3::UnitY());
  if (survey.averaged) roll_to_flex(body, leg, survey, -Vec3::UnitZ(), stance);
  aim(body, stance, leg.lower, leg.end, -Vec3::UnitY());
  if (leg.end == kNone) return;
  if (flat) set_turn(body, stance, leg.end, Quat::Identity());
  if (!survey.averaged) return;
  // A dancer's mean foot is pointed.
  aim(body, stance, leg.end, kNone, rotation_by(kInstep * Vec3::UnitX()) * Vec3::UnitZ());
  aim(body, stance, leg.toe, kNone, Vec3::UnitZ());
}

void stand_legs(const Body& body, const Survey& survey, float ground, Stance& stance) {
  const auto ankles =
      mapped(body.legs, [&](const Limb& leg) { return leg.end == kNone ? 0 : stance.points[leg.end].y(); });
  for (const Limb& leg : body.legs) stand_leg(body, leg, survey, ground, stance);
  if (ankles.size() != 2 || !survey.fleshed || std::abs(ankles[0] - ankles[1]) < 0.5F * kFootOnGround * survey.size)
    return;
  // A foot that was drawn raised, or on its toes, is put down like the other.
  const int raised = body.legs[ankles[0] > ankles[1] ? 0 : 1].end;
  const int standing = body.legs[ankles[0] > ankles[1] ? 1 : 0].end;
  if (raised == kNone || standing == kNone) return;
  const Vec3 way = direction(body, stance, standing, kNone);
  aim(body, stance, raised, kNone, {-way.x(), way.y(), way.z()});
}

/// Makes `stance` the neutral one.
void rebase(const Stance& stance, Body& body) {
  for (int joint = 0; joint < count(body.bones); ++joint) {
    Bone& bone = body.bones[joint];
    const Quat& turn = stance.turns[joint];
    bone.offset = stance.points[joint] - (bone.parent == kNone ? Vec3::Zero() : stance.points[bone.parent]);
    bone.span = bone.next == kNone ? turn * bone.span : Vec3(stance.points[bone.next] - stance.points[joint]);
    for (Vec3& point : bone.hull) point = turn * point;
    bone.axes = turn * bone.axes;
  }
}

void take_studied_pose(const Survey& survey, const Quat& orientation, Body& body) {
  Stance studied;
  for (int joint = 0; joint < count(body.bones); ++joint) {
    const Station& station = survey[joint];
    Bone& bone = body.bones[joint];
    bone.span = station.tip - station.point;
    for (const Vec3& point : station.hull) bone.hull.emplace_back(point - station.point);
    bone.axes = station.axes;
    studied.turns.push_back(orientation.conjugate());
    studied.points.push_back(orientation.conjugate() * station.point);
  }
  rebase(studied, body);
}

/// The axis that is up in the clips, which need not be the rest pose's: the one that the figure stands along, on a
/// floor at zero.
Vec3 clip_up(const Character& character, const Survey& survey, const Body& body, const Vec3& rest_up) {
  const std::vector<rig::Pose> poses = glimpses(character);
  if (poses.empty() || !body.upright || body.legs.empty()) return survey.averaged ? Vec3::UnitY() : rest_up;
  std::array<std::vector<float>, 3> floors;
  Vec3 trunk = Vec3::Zero();
  Vec3 legs = Vec3::Zero();
  for (const rig::Pose& pose : poses) {
    const std::vector<Affine> world = rig::world_transforms(character, pose);
    Box3 box;
    for (const int joint : survey.tree(body.hips)) box.extend(world[joint].translation());
    for (int axis = 0; axis < 3; ++axis) floors[axis].push_back(box.min()[axis]);
    const Vec3 hips = world[body.hips].translation();
    trunk += (world[body.spine.back()].translation() - hips).normalized();
    for (const Limb& leg : body.legs) legs += (hips - world[survey.chain(leg.upper).back()].translation()).normalized();
  }
  const auto has_floor = [&](int axis, float within) {
    return std::max(std::abs(quantile(floors[axis], 0.05F)), std::abs(quantile(floors[axis], 0.3F))) <
           within * body.height;
  };
  int rest_axis = 0;
  rest_up.cwiseAbs().maxCoeff(&rest_axis);
  // One that lies on the floor is stretched along another axis.
  if (has_floor(survey.averaged ? 1 : rest_axis, kFootOnGround)) return survey.averaged ? Vec3::UnitY() : rest_up;
  for (const int axis : {1, 2}) {
    const bool stands = trunk.normalized()[axis] > 0.8F && legs.normalized()[axis] > 0.8F;
    if (stands && (axis == 1 || has_floor(axis, kFloorAtZero))) return Vec3::Unit(axis);
  }
  return survey.averaged ? Vec3::UnitY() : rest_up;
}

}  // namespace

void find_neutral(const Character& character, const Survey& survey, const Layout& layout, Body& body) {
  const Quat orientation = layout.orientation();
  take_studied_pose(survey, orientation, body);
  Stance stance = neutral_stance(body);
  const float ground = lowest_point(body, stance);
  if (body.upright) {
    if (survey.averaged) straighten_trunk(body, stance);
    for (const Limb& arm : body.arms) spread_arm(body, arm, survey, stance);
    stand_legs(body, survey, ground, stance);
  }
  shift_body(body, stance, -lowest_point(body, stance) * Vec3::UnitY());
  for (const int joint : survey.tree(body.hips)) {
    body.height = std::max(body.height, stance.points[joint].y());
    for (const Vec3& point : body.bones[joint].hull) {
      body.height = std::max(body.height, (stance.points[joint] + stance.turns[joint] * point).y());
    }
  }
  // A snake has next to no height to measure its motion by.
  body.height = std::max(body.height, 0.2F * survey.size);
  rebase(stance, body);

  body.to_y_up = rotation_between(clip_up(character, survey, body, layout.up), Vec3::UnitY());
  if (!survey.averaged) body.facing = rotation_between(layout.up, Vec3::UnitY()) * orientation;
  body.rest = to_stance(body, rig::world_transforms(character, rig::rest_pose(character)));
  if (survey.fleshed) body.ground = ground;
}

}  // namespace pegbar::motion
