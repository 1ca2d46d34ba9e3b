#include "motion/retarget/clearance.hpp"

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Corrections come and go over about this many seconds.
constexpr float kEase = 0.06F;
// An arm may press into the body by the rest of its own radius, as flesh and sleeves do.
constexpr float kFirmShare = 0.7F;
constexpr float kMostSwing = radians(40);
constexpr float kMostWristBend = radians(65);
constexpr float kMostStraightening = radians(70);
// Planted feet may miss the ground by a little less than this share of the height, which lifts nothing.
constexpr float kSoftGround = 0.003F;
constexpr int kPushes = 6;

/// A bone's flesh as a ball or, since the slices of a trunk stack, as a drum about Y.
struct Obstacle {
  int joint = kNone;
  Vec3 centre;  ///< From the joint, in the neutral stance.
  Vec3 radii;
  bool round = false;
};

/// A ball on an arm.
struct Probe {
  int joint = kNone;
  Vec3 place;  ///< From the joint, in the neutral stance.
  float radius = 0;
};

std::vector<Obstacle> obstacles_of(const Body& body) {
  std::vector<Obstacle> obstacles;
  for (int joint = 0; joint < count(body.bones); ++joint) {
    const Role role = body.bones[joint].role;
    if (role != Role::kHips && role != Role::kSpine && role != Role::kHead && role != Role::kThigh) continue;
    Box3 box;
    for (const Vec3& point : body.bones[joint].hull) box.extend(point);
    if (!box.isEmpty() && box.volume() > 0)
      obstacles.push_back({joint, box.center(), box.sizes() / 2, role == Role::kHead});
  }
  return obstacles;
}

float girth_of(const Bone& bone) {
  const Vec3 along = bone.span.normalized();
  return median(mapped(bone.hull, [&](const Vec3& point) { return point.cross(along).norm(); }));
}

std::vector<Probe> probes_of(const Body& body, const Limb& arm) {
  std::vector<Probe> probes;
  for (const int joint : {arm.upper, arm.lower, arm.end}) {
    if (joint == kNone || body.bones[joint].hull.empty()) continue;
    const Bone& bone = body.bones[joint];
    if (joint != arm.upper) probes.push_back({joint, 0.4F * bone.span, girth_of(bone)});
    probes.push_back({joint, 0.85F * bone.span, girth_of(bone)});
  }
  return probes;
}

/// The shortest way out for a ball, in the world; zero if it is clear.
Vec3 way_out(const Obstacle& obstacle, const Stance& stance, const Vec3& point, float radius) {
  const Quat& turn = stance.turns[obstacle.joint];
  Vec3 local = turn.conjugate() * (point - stance.points[obstacle.joint]) - obstacle.centre;
  const Vec3 radii = obstacle.radii.array() + radius;
  const float beside = obstacle.round ? 1 : smoothstep(radii.y(), 0.7F * obstacle.radii.y(), std::abs(local.y()));
  if (!obstacle.round) local.y() = 0;
  const float level = local.cwiseQuotient(radii).norm();
  if (level >= 1) return Vec3::Zero();
  // From the very middle no way is better than another, and to pick one would flicker.
  const Vec3 outward = local.cwiseQuotient(radii.cwiseAbs2()).normalized() * smoothstep(0, 0.3F, level);
  return turn * outward * (1 - level) * radii.minCoeff() * beside;
}

/// The turn about the shoulder that best frees the arm.
Vec3 freeing_swing(const Body& body, const Limb& arm, const std::vector<Probe>& probes,
                   const std::vector<Obstacle>& obstacles, const Stance& stance) {
  const Vec3 shoulder = stance.points[arm.upper];
  Vec3 swing = Vec3::Zero();
  for (int push = 0; push < kPushes; ++push) {
    const Quat turn = rotation_by(swing);
    Vec3 step = Vec3::Zero();
    for (const Probe& probe : probes) {
      const Vec3 lever = turn * (stance.points[probe.joint] + stance.turns[probe.joint] * probe.place - shoulder);
      Vec3 out = std::max(body.ground + probe.radius - shoulder.y() - lever.y(), 0.0F) * Vec3::UnitY();
      for (const Obstacle& obstacle : obstacles) {
        const Vec3 way = way_out(obstacle, stance, shoulder + lever, kFirmShare * probe.radius);
        if (way.squaredNorm() > out.squaredNorm()) out = way;
      }
      const Vec3 wish = lever.cross(out) / (lever.squaredNorm() + square(0.05F * body.height));
      step += wish / std::sqrt(static_cast<float>(probes.size()));
    }
    if (step.isZero()) break;
    swing += step;
    swing *= std::min(kMostSwing / swing.norm(), 1.0F);
  }
  return swing;
}

/// What must not go under the ground and cannot bend out of its way: all but what is loose, and the forearms and hands.
std::vector<int> bearing_joints(const Body& body) {
  std::vector<int> joints{body.hips};
  std::vector<bool> bears(body.bones.size());
  bears[body.hips] = true;
  for (const int joint : body.order) {
    const Bone& bone = body.bones[joint];
    if (bone.parent == kNone || !bears[bone.parent] || is_loose(bone.role) || bone.role == Role::kForearm) continue;
    bears[joint] = true;
    joints.push_back(joint);
  }
  return joints;
}

/// Turns a branch toward the vertical, on each frame by the least angle up to `most` after which `sinks` is false.
/// `tip` gives the way that it points, and `share` how much of that angle is wanted.
void raise_branch(const Body& body, int joint, float most, Take& take, const auto& tip, const auto& sinks,
                  const auto& share) {
  const auto axis = [&](const Stance& stance) -> Vec3 {
    // Pointing straight down, it has no one way up.
    const Vec3 across = tip(stance).normalized().cross(Vec3::UnitY());
    return across.normalized() * smoothstep(0.05F, 0.5F, across.norm());
  };
  std::vector<float> angles(take.frames.size());
  parallel_for(count(angles), [&](int frame) {
    const Stance& stance = take.frames[frame];
    if (share(frame) <= 0 || !sinks(stance)) return;
    const auto is_enough = [&](float part) {
      Stance raised = stance;
      turn_branch(body, raised, joint, rotation_by(part * most * axis(stance)));
      return !sinks(raised);
    };
    angles[frame] = most * share(frame) * least_share(is_enough);
  });
  angles = envelope(angles, take.frames_in(2 * kEase));
  for (int frame = 0; frame < count(angles); ++frame) {
    Stance& stance = take.frames[frame];
    if (angles[frame] > 0) turn_branch(body, stance, joint, rotation_by(angles[frame] * axis(stance)));
  }
}

}  // namespace

void make_arm_room(const Body& body, const Limb& arm, float allowance, Take& take) {
  const std::vector<Obstacle> obstacles = obstacles_of(body);
  const std::vector<Probe> probes = probes_of(body, arm);
  if (probes.empty() || allowance <= 0) return;
  std::vector<Vec3> swings(take.frames.size());
  parallel_for(count(swings),
               [&](int frame) { swings[frame] = freeing_swing(body, arm, probes, obstacles, take.frames[frame]); });
  swings = smoothed(swings, kEase * take.rate);
  float mean = 0;
  for (const Vec3& swing : swings) mean += swing.norm() / static_cast<float>(swings.size());
  const float share = mean > allowance ? allowance / mean : 1;
  for (int frame = 0; frame < count(swings); ++frame)
    turn_branch(body, take.frames[frame], arm.upper, rotation_by(share * swings[frame]));
}

void keep_hand_up(const Body& body, const Limb& arm, Take& take) {
  std::vector<int> joints = extremity(body, arm);
  const auto depth = [&](const Stance& stance) {
    return std::max(body.ground - lowest_point(body, stance, joints), 0.0F);
  };
  if (joints.front() == arm.end) {
    raise_branch(
        body, arm.end, kMostWristBend, take,
        [&](const Stance& stance) -> Vec3 { return stance.turns[arm.end] * body.bones[arm.end].span; },
        [&](const Stance& stance) { return depth(stance) > 0; }, [](int) { return 1.0F; });
  }
  if (arm.lower != kNone) joints.push_back(arm.lower);
  // Raising the wrist turns the forearm, which may then be the lowest.
  for (int pass = 0; pass < 3; ++pass) {
    const std::vector<float> lifts = envelope(mapped(take.frames, depth), take.frames_in(kEase));
    for (int frame = 0; frame < count(lifts); ++frame) {
      Stance& stance = take.frames[frame];
      if (lifts[frame] > 0) reach(body, arm, end_point(body, arm, stance) + lifts[frame] * Vec3::UnitY(), stance);
    }
  }
}

void keep_body_up(const Body& body, const std::vector<float>& standing, Take& take) {
  if (body.spine.size() > 2 && body.legs.size() <= 2) {
    const int waist = body.spine[1];
    const int top = body.spine.back();
    const Take stooped = take;
    raise_branch(
        body, waist, kMostStraightening, take,
        [&](const Stance& stance) -> Vec3 { return stance.points[top] - stance.points[waist]; },
        [&](const Stance& stance) { return lowest_point(body, stance, top) < body.ground; },
        [&](int frame) { return standing[frame]; });
    // The arms still reach the way that they did.
    for (int frame = 0; frame < count(take.frames); ++frame) {
      for (const Limb& arm : body.arms)
        set_turn(body, take.frames[frame], arm.upper, stooped.frames[frame].turns[arm.upper]);
    }
  }
  const std::vector<int> joints = bearing_joints(body);
  const auto depth = [&](const Stance& stance) {
    return std::max(body.ground - kSoftGround * body.height - lowest_point(body, stance, joints), 0.0F);
  };
  const std::vector<float> lifts = envelope(mapped(take.frames, depth), take.frames_in(kEase));
  for (int frame = 0; frame < count(lifts); ++frame) shift_body(body, take.frames[frame], lifts[frame] * Vec3::UnitY());
}

}  // namespace pegbar::motion
