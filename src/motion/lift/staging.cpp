#include "motion/lift/staging.hpp"

#include <cmath>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/lift/stand_in.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

constexpr float kEasing = 0.04F;               // Seconds over which a foot settles.
constexpr float kMostSoleError = radians(25);  // A foot that always stands steeper is on tiptoe.
constexpr float kMostToeBend = radians(55);
// How a person stands at ease.
constexpr float kArmDroop = radians(75);
constexpr float kElbowSlack = radians(15);
constexpr float kHeadLevelling = 0.6F;

/// The turn about +Y that faces the same way, going by the left-right axis, which a nod or a step leaves level.
Quat heading_of(const Quat& turn) {
  const Vec3 left = turn * Vec3::UnitX();
  return rotation_by(std::atan2(-left.z(), left.x()) * Vec3::UnitY());
}

/// A joint that nothing showed keeps its rest pose; but a person's limbs hang, and the head tends to stay level.
Quat idle_turn(const Body& body, int joint, const Quat& parent_turn) {
  const Bone& bone = body.bones[joint];
  Quat resting = parent_turn * body.rest.turns[bone.parent].conjugate() * body.rest.turns[joint];
  if (!body.upright) return resting;
  const auto levelled = [](const Quat& turn, float share) {
    return turn.slerp(share * smoothstep(0.3F, 0.8F, (turn * Vec3::UnitY()).y()), heading_of(turn));
  };
  const auto side = static_cast<float>(bone.side);
  if (joint == body.head) return levelled(resting, kHeadLevelling);
  if (bone.role == body.bones[bone.parent].role) return resting;
  switch (bone.role) {
    case Role::kUpperArm:
      return parent_turn * rotation_by(-side * kArmDroop * Vec3::UnitZ());
    case Role::kForearm:
      return parent_turn * rotation_by(-side * kElbowSlack * Vec3::UnitY());
    case Role::kThigh:
      return levelled(parent_turn, 1);
    case Role::kShin:
    case Role::kFoot:
      return parent_turn;
    default:
      return resting;
  }
}

/// Swings a shin or a forearm that has gone past straight back to it.
void stop_at_straight(const Body& body, const Limb& limb, Stance& stance) {
  if (limb.lower == kNone) return;
  const Vec3 along = body.bones[limb.lower].span.normalized();
  const Vec3 flexing = stance.turns[limb.upper] * limb.hinge.cross(along).normalized();
  const Vec3 now = stance.turns[limb.lower] * along;
  if (now.dot(flexing) >= 0) return;
  stance.turns[limb.lower] = rotation_between(now, now - now.dot(flexing) * flexing) * stance.turns[limb.lower];
}

/// Where in the picture the hips must be for the joints to lie on their points.
Vec2 place_in_picture(const Figure& figure, const std::vector<Quat>& turns, int frame) {
  const std::vector<Vec3> points = points_of(figure, turns);
  Vec2 sum = Vec2::Zero();
  float total = 0;
  for (int joint = 0; joint < count(points); ++joint) {
    if (!figure.sighting.shows(joint)) continue;
    const Trail& trail = figure.sighting.trails[joint];
    sum += trail.trust[frame] * (trail.smooth[frame] - points[joint].head<2>());
    total += trail.trust[frame];
  }
  return sum / total;
}

/// In the camera's space, with the hips starting at the origin and staying at its depth.
Take pose_frames(const Figure& figure, const Turns& turns, const Body& body, float unit) {
  std::vector<bool> steers(body.bones.size());
  for (const int joint : steering_joints(figure)) steers[joint] = true;
  std::vector<int> idle = body.order;
  std::erase_if(idle, [&](int joint) { return steers[joint] || !descends(body, joint, body.hips); });
  Take take;
  take.rate = figure.sighting.rate;
  const Vec2 start = place_in_picture(figure, turns.front(), 0);
  for (int frame = 0; frame < count(turns); ++frame) {
    Stance& stance = take.frames.emplace_back(body.rest);
    for (int joint = 0; joint < count(steers); ++joint) {
      if (steers[joint]) stance.turns[joint] = turns[frame][joint];
    }
    for (const int joint : idle) stance.turns[joint] = idle_turn(body, joint, stance.turns[body.bones[joint].parent]);
    for (const auto* limbs : {&body.arms, &body.legs}) {
      for (const Limb& limb : *limbs) {
        if (body.upright) stop_at_straight(body, limb, stance);
      }
    }
    stance.points[body.hips] << unit * (place_in_picture(figure, turns[frame], frame) - start), 0;
    place_joints(body, stance, body.hips);
  }
  return take;
}

/// Toward the ground is positive.
float pitch_of(const Quat& turn) {
  return std::asin(std::clamp(-(turn * Vec3::UnitZ()).y(), -1.0F, 1.0F));
}

/// How firmly either sole of a leg bears in each frame.
std::vector<float> bearing_of(const Footfalls& footfalls, int leg, const Take& take) {
  std::vector<float> bearing(take.frames.size());
  for (const Sole& sole : footfalls.soles) {
    for (int frame = 0; frame < count(bearing) && sole.leg == leg; ++frame) {
      bearing[frame] = std::max(bearing[frame], smoothstep(0.02F, 0.5F, sole.bearing[frame]));
    }
  }
  return smoothed(bearing, kEasing * take.rate);
}

/// Trackers put the toe at different heights, so a foot is taken to be flat at the pitch at which it mostly stands.
float standing_pitch(const Limb& leg, const std::vector<float>& bearing, const Take& take) {
  std::vector<float> pitches;
  for (int frame = 0; frame < count(bearing); ++frame) {
    if (bearing[frame] > 0.5F) pitches.push_back(pitch_of(take.frames[frame].turns[leg.end]));
  }
  return std::clamp(quantile(pitches, 0.3F), -kMostSoleError, kMostSoleError);
}

/// Lays a planted foot flat, as far as that moves no point that was seen.
void plant_foot(const Figure& figure, const Limb& leg, const std::vector<float>& bearing, const Body& body,
                Take& take) {
  std::vector<Stick> sticks = figure.sticks;
  std::erase_if(sticks, [&](const Stick& stick) { return stick.owner != leg.end; });
  const bool idle_toe = leg.toe != kNone && !std::ranges::contains(figure.sticks, leg.toe, &Stick::owner);
  const float error = &figure.body == &stand_in() && !sticks.empty() ? standing_pitch(leg, bearing, take) : 0;
  for (int frame = 0; frame < count(bearing) && sticks.size() <= 1; ++frame) {
    Stance& stance = take.frames[frame];
    const Quat foot = stance.turns[leg.end];
    Quat flat = heading_of(foot);
    if (!sticks.empty()) flat = rotation_between(flat * sticks[0].rest, foot * sticks[0].rest) * flat;
    const Quat planted = foot.slerp(bearing[frame], flat) * rotation_by(-error * Vec3::UnitX());
    turn_branch(body, stance, leg.end, planted * foot.conjugate());
    const float heel_up = std::clamp(pitch_of(planted), 0.0F, kMostToeBend);
    if (idle_toe)
      turn_branch(body, stance, leg.toe, rotation_by(-bearing[frame] * heel_up * (planted * Vec3::UnitX())));
  }
}

}  // namespace

Take stage(const Figure& figure, const Footfalls& footfalls, const Turns& turns, const Body& body, float unit,
           const Quat& camera) {
  Take take = pose_frames(figure, turns, body, unit);
  for (int leg = 0; leg < count(body.legs) && body.upright; ++leg) {
    if (body.legs[leg].end != kNone) plant_foot(figure, body.legs[leg], bearing_of(footfalls, leg, take), body, take);
  }
  const std::vector<float> path = path_in_depth(figure, footfalls, turns);
  const float floor =
      quantile(mapped(take.frames, [&](const Stance& stance) { return lowest_point(body, stance); }), 0.1F);
  const Vec3 home(body.rest.points[body.hips].x(), body.ground - floor, body.rest.points[body.hips].z());
  for (int frame = 0; frame < count(path); ++frame) {
    Stance& stance = take.frames[frame];
    const Vec3 hips = stance.points[body.hips];
    turn_branch(body, stance, body.hips, camera);
    shift_body(body, stance, home + camera * (hips + unit * path[frame] * Vec3::UnitZ()) - hips);
  }
  return take;
}

}  // namespace pegbar::motion
