#include "motion/sketch/storyboard.hpp"

#include <algorithm>
#include <limits>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "motion/sketch/posture.hpp"
#include "motion/sketch/standing.hpp"

namespace pegbar::motion {
namespace {

/// In heights. A figure that is drawn less far above the lowest is standing; no hand keeps to one ground line.
constexpr float kLeastLeap = 0.08F;
/// A foot that is down at two keys, and no farther apart than this, stays down between them.
constexpr float kLongestShuffle = 0.15F;

/// A key in its place in the world.
struct Key {
  Stance stance;
  std::vector<Quat> locals;
  Vec3 travel = Vec3::Zero();  ///< Its y is the clearance from the ground.
};

std::vector<Key> place_keys(const Body& body, std::span<const SketchedPose> poses, float yaw) {
  std::vector<float> heights;
  float ground = std::numeric_limits<float>::lowest();
  for (const SketchedPose& pose : poses) {
    if (!pose.stands) continue;
    heights.push_back(pose.height);
    ground = std::max(ground, pose.sole);
  }
  const float height = median(heights, 1);
  const auto first = std::ranges::find(poses, true, &SketchedPose::stands);
  const Vec3 right = rotation_by(Vec3(0, radians(std::remainder(yaw, 360.0F)), 0)) * Vec3::UnitX();
  Vec3 travel = Vec3::Zero();
  return mapped(poses, [&](const SketchedPose& pose) {
    if (pose.stands) {
      const float leap = (ground - pose.sole) / height;
      travel =
          body.height * (right * (pose.hips.x() - first->hips.x()) / height + Vec3(0, leap < kLeastLeap ? 0 : leap, 0));
    }
    Key key{pose.stance, sketch::local_turns(body, pose.stance), travel};
    key.stance.stretches.resize(body.bones.size(), 1);
    shift_body(body, key.stance, travel);
    if (first != poses.end()) sketch::set_down(body, key.stance, travel.y());
    return key;
  });
}

/// The speed through a key between two moves: their harmonic mean where they run the same way, and so no overshoot.
Vec3 speed_between(const Vec3& in, const Vec3& out) {
  const float agreement = std::max(0.0F, in.normalized().dot(out.normalized()));
  if (agreement == 0) return Vec3::Zero();
  return (in.normalized() + out.normalized()) * agreement * in.norm() * out.norm() / (in.norm() + out.norm());
}

/// How far along the move `during` a Hermite curve has come, given the moves before and after it.
Vec3 eased(const Vec3& before, const Vec3& during, const Vec3& after, float t) {
  return during * smoothstep(0, 1, t) + speed_between(before, during) * t * square(1 - t) -
         speed_between(during, after) * square(t) * (1 - t);
}

/// Between the middle two of four keys.
Stance in_between(const Body& body, const std::array<const Key*, 4>& keys, float t) {
  const Key& from = *keys[1];
  const Key& to = *keys[2];
  std::vector<Quat> locals = from.locals;
  std::vector<float> stretches = from.stance.stretches;
  for (int joint = 0; joint < count(locals); ++joint) {
    const auto move = [&](int i) {
      return rotation_vector(keys[i + 1]->locals[joint] * keys[i]->locals[joint].conjugate());
    };
    locals[joint] = rotation_by(eased(move(0), move(1), move(2), t)) * locals[joint];
    stretches[joint] = std::lerp(stretches[joint], to.stance.stretches[joint], smoothstep(0, 1, t));
  }
  Stance stance = sketch::from_parents(body, from.stance, locals, std::move(stretches));
  const auto stride = [&](int i) -> Vec3 {
    return (keys[i + 1]->travel - keys[i]->travel).cwiseProduct(Vec3(1, 0, 1));
  };
  shift_body(body, stance, eased(stride(0), stride(1), stride(2), t));
  // A leap is a parabola, which is level at its higher key.
  const float fall = to.travel.y() > from.travel.y() ? 1 - square(1 - t) : square(t);
  sketch::set_down(body, stance, std::lerp(from.travel.y(), to.travel.y(), fall));
  return stance;
}

void hold_feet(const Body& body, const Key& from, const Key& to, float t, Stance& stance) {
  for (const Limb& leg : body.legs) {
    if (!sketch::is_down(body, leg, from.stance) || !sketch::is_down(body, leg, to.stance)) continue;
    const Vec3 shuffle = to.stance.points[leg.end] - from.stance.points[leg.end];
    if (shuffle.norm() > kLongestShuffle * body.height) continue;
    reach(body, leg, from.stance.points[leg.end] + smoothstep(0, 1, t) * shuffle, stance);
  }
}

}  // namespace

Take storyboard_take(const Body& body, std::span<const SketchedPose> keys, float yaw) {
  const std::vector<Key> placed = place_keys(body, keys, yaw);
  const bool stands = std::ranges::any_of(keys, &SketchedPose::stands);
  const auto key = [&](int index) { return &placed[std::clamp(index, 0, count(placed) - 1)]; };
  Take take;
  for (int index = 0; index < count(placed); ++index) {
    take.frames.push_back(placed[index].stance);
    for (int frame = 1; frame < kFramesPerKey && index + 1 < count(placed); ++frame) {
      const float t = static_cast<float>(frame) / kFramesPerKey;
      Stance stance = in_between(body, {key(index - 1), key(index), key(index + 1), key(index + 2)}, t);
      if (stands) {
        hold_feet(body, placed[index], placed[index + 1], t, stance);
      } else {
        shift_body(body, stance, placed[index].stance.points[body.hips] - stance.points[body.hips]);
      }
      take.frames.push_back(std::move(stance));
    }
  }
  if (std::ranges::all_of(keys, [](const SketchedPose& pose) { return pose.stance.stretches.empty(); })) {
    for (Stance& frame : take.frames) frame.stretches.clear();
  }
  return take;
}

}  // namespace pegbar::motion
