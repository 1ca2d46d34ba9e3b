#include "motion/retarget/retarget.hpp"

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "motion/contacts.hpp"
#include "motion/loop.hpp"
#include "motion/retarget/clearance.hpp"
#include "motion/retarget/footwork.hpp"
#include "motion/travel.hpp"

namespace pegbar::motion {
namespace {

// A forearm takes this share of its hand's roll, as a real one does, so that the wrist is not wrung.
constexpr float kForearmRoll = 0.5F;
// A body no further than this share of its height from the floor is on it.
constexpr float kGrounded = 0.015F;
constexpr float kMostAnkleRoll = radians(35);

float length_of(const Body& body, const Limb& limb) {
  const Stance neutral = neutral_stance(body);
  return (end_point(body, limb, neutral) - neutral.points[limb.upper]).norm();
}

/// The target's length for one of the source's: strides go with the legs.
float scale_between(const Body& source, const Body& target, const Match& match) {
  float from = 0;
  float to = 0;
  for (const LimbPair& pair : match.legs) {
    from += length_of(source, pair.source);
    to += length_of(target, pair.target);
  }
  return from > 0 && to > 0 ? to / from : target.height / source.height;
}

Quat followed_turn(const Body& source, const Stance& neutral, const Stance& stance, const JointLink& link) {
  Quat turn = stance.turns[link.from];
  if (link.to != kNone) turn = turn.slerp(link.share, stance.turns[link.to]);
  // Position channels and bendy bones move a limb's next joint off the line that its turn gives.
  if (link.aim != kNone && descends(source, link.aim, link.from)) {
    const Vec3 straight = turn * (neutral.points[link.aim] - neutral.points[link.from]);
    turn = rotation_between(straight, stance.points[link.aim] - stance.points[link.from]) * turn;
  }
  return turn * link.correction;
}

/// The target at rest, with all that its hips carry turned as the source is. The hips are still to be placed.
Stance copy_turns(const Body& source, const Stance& neutral, const Stance& stance, const Body& target,
                  const Match& match) {
  Stance copy = target.rest;
  for (const int joint : target.order) {
    const JointLink& link = match.links[joint];
    const int parent = target.bones[joint].parent;
    if (link.from != kNone) {
      copy.turns[joint] = followed_turn(source, neutral, stance, link);
      if (link.base != kNone)
        copy.turns[joint] = copy.turns[parent] * stance.turns[link.base].conjugate() * copy.turns[joint];
    } else if (parent != kNone) {
      copy.turns[joint] = copy.turns[parent] * target.rest.turns[parent].conjugate() * target.rest.turns[joint];
    }
  }
  place_joints(target, copy, target.hips);
  return copy;
}

/// Undoes a roll of a foot about its own length that no ankle could make. Captures have them where markers were
/// swapped, and a bare skeleton does not show them.
void unflip_foot(const Body& body, const Limb& leg, Take& take) {
  if (leg.lower == kNone || leg.end == kNone || !body.bones[leg.end].hull.empty()) return;
  const Vec3 along = body.bones[leg.end].span.normalized();
  for (Stance& stance : take.frames) {
    const float roll = twist_angle(stance.turns[leg.lower].conjugate() * stance.turns[leg.end], along);
    const float flip = roll * smoothstep(kMostAnkleRoll, 2 * kMostAnkleRoll, std::abs(roll));
    turn_branch(body, stance, leg.end, rotation_by(-flip * (stance.turns[leg.end] * along)));
  }
}

void share_wrist_roll(const Body& body, const Limb& arm, Take& take) {
  if (arm.lower == kNone || arm.end == kNone || body.bones[arm.end].hull.empty()) return;
  const Vec3 along = body.bones[arm.end].offset.normalized();
  const int forearm = body.bones[arm.end].parent;
  for (Stance& stance : take.frames) {
    const Quat hand = stance.turns[arm.end];
    const float roll = twist_angle(stance.turns[forearm].conjugate() * hand, along);
    // Half of a roll jumps where the whole only wraps round, so it fades out toward a half turn.
    const float share = kForearmRoll * smoothstep(kPi, 0.6F * kPi, std::abs(roll));
    set_turn(body, stance, forearm, stance.turns[forearm] * rotation_by(share * roll * along));
    set_turn(body, stance, arm.end, hand);
  }
}

Take copy_take(const Body& source, const Take& take, const Body& target, const std::vector<int>& twins) {
  Take copy{take.rate, take.loops, take.travel, std::vector(take.frames.size(), target.rest)};
  for (int frame = 0; frame < count(take.frames); ++frame) {
    Stance& stance = copy.frames[frame];
    for (const int joint : target.order) {
      if (twins[joint] == kNone) continue;
      // Bare and fleshed copies of one rig may differ in their neutral feet and hands.
      const Quat across =
          rotation_of(source.bones[twins[joint]].axes) * rotation_of(target.bones[joint].axes).conjugate();
      set_turn(target, stance, joint, take.frames[frame].turns[twins[joint]] * across);
      shift_branch(target, stance, joint, take.frames[frame].points[twins[joint]] - stance.points[joint]);
    }
  }
  return copy;
}

/// A leap scaled by short legs hardly leaves the ground. Takes it halfway to the scale of the whole height.
void heighten_leaps(const Body& source, const Take& take, const std::vector<float>& floor, const Body& target,
                    float scale, Take& result) {
  const float extra = (target.height / source.height - scale) / 2;
  for (int frame = 0; frame < count(floor) && extra > 0; ++frame) {
    const float air = lowest_point(source, take.frames[frame]) - floor[frame] - kGrounded * source.height;
    if (air > 0)
      shift_body(target, result.frames[frame], extra * square(air) / (air + kGrounded * source.height) * Vec3::UnitY());
  }
}

/// `take` travels, and faces as the target does.
Take follow(const Body& source, const Take& take, const Body& target, const Match& match, float scale,
            float arm_space) {
  const std::vector<float> floor = floor_under(source, take);
  const Stance neutral = neutral_stance(source);
  Take result{take.rate, false, Vec3::Zero(), std::vector<Stance>(take.frames.size())};
  parallel_for(count(take.frames), [&](int frame) {
    Stance& stance = result.frames[frame] = copy_turns(source, neutral, take.frames[frame], target, match);
    Vec3 hips = scale * (take.frames[frame].points[source.hips] -
                         (floor[frame] + neutral.points[source.hips].y()) * Vec3::UnitY());
    hips.y() += target.ground + target.bones[target.hips].offset.y();
    shift_body(target, stance, hips - stance.points[target.hips]);
  });
  const auto support = [&](const LimbPair& pair) -> LimbPlan {
    return {pair.target, read_footwork(source, pair.source, take, floor, scale)};
  };
  const std::vector<LimbPlan> feet = mapped(match.legs, support);
  for (const LimbPair& pair : match.arms) share_wrist_roll(target, pair.target, result);
  for (const LimbPlan& foot : feet) level_foot(target, foot, result);
  if (match.legs.empty() && match.arms.empty()) return result;
  if (!feet.empty()) plant(target, feet, mapped(match.arms, support), result);
  std::vector<float> standing(take.frames.size());
  for (const LimbPlan& foot : feet)
    std::ranges::transform(standing, foot.work.touching, standing.begin(), std::ranges::max);
  heighten_leaps(source, take, floor, target, scale, result);
  keep_body_up(target, standing, result);
  for (const LimbPair& pair : match.arms) {
    make_arm_room(target, pair.target, radians(arm_space), result);
    keep_hand_up(target, pair.target, result);
  }
  return result;
}

}  // namespace

Take retarget(const Body& source, const Take& take, const Body& target, const JointMap& overrides, float arm_space) {
  const std::vector<int> twins = overrides.empty() ? same_rig(source, target) : std::vector<int>();
  if (!twins.empty()) return copy_take(source, take, target, twins);

  const Match match = match_bodies(source, target, overrides);
  const float scale = scale_between(source, target, match);
  Take walked = take;
  for (const Limb& leg : source.legs) unflip_foot(source, leg, walked);
  turn_take(source, walked, target.facing * source.facing.conjugate());
  const Vec3 travel = travel_of(source, walked);
  // Feet can be planted only on a floor that stands still.
  const bool on_treadmill = step_off_treadmill(source, walked);
  Take result = follow(source, walked, target, match, scale, arm_space);
  if (on_treadmill) add_travel(target, result, scale * travel - travel_of(target, result));
  move_to_start(target, result);
  if (take.loops) join_ends(target, result);
  return result;
}

}  // namespace pegbar::motion
