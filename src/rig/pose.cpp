#include "rig/pose.hpp"

#include <climits>
#include <cmath>

#include "rig/transform.hpp"

namespace pegbar::rig {
namespace {

using Value = Eigen::VectorXf;

enum Slot { kInTangent = -1, kValue = 0, kOutTangent = 1 };

Value key_value(const Track& track, int key, Slot slot = kValue) {
  const Eigen::Index size = value_size(track);
  const int place = track.interpolation == Interpolation::kCubic ? 3 * key + 1 + slot : key;
  return Eigen::Map<const Value>(track.values.data() + place * size, size);
}

Quat to_rotation(const Value& value) {
  // A cubic between opposite signs of one rotation passes through zero.
  return value.squaredNorm() > 0 ? Quat(Vec4(value.normalized())) : Quat::Identity();
}

Value hermite(const Track& track, int key, float t) {
  const float span = track.times[key + 1] - track.times[key];
  const float arrived = smoothstep(0, 1, t);
  return (1 - arrived) * key_value(track, key) + arrived * key_value(track, key + 1) +
         span * t * square(1 - t) * key_value(track, key, kOutTangent) -
         span * square(t) * (1 - t) * key_value(track, key + 1, kInTangent);
}

int nearest_whole(float value, int lowest, int highest) {
  return static_cast<int>(std::lround(std::clamp<double>(value, lowest, highest)));
}

void apply(const Character& character, const Track& track, const Value& value, Pose& pose) {
  const int target = track.target;
  switch (track.channel) {
    case Channel::kTranslation:
      pose.joints[target].translation = value;
      break;
    case Channel::kRotation:
      pose.joints[target].rotation = to_rotation(value);
      break;
    case Channel::kScale:
      pose.joints[target].scale = value;
      break;
    case Channel::kShear:
      pose.joints[target].shear = value;
      break;
    case Channel::kMorphWeights:
      pose.parts[target].morph_weights.assign(value.begin(), value.end());
      break;
    case Channel::kTint:
      pose.parts[target].tint = value;
      break;
    case Channel::kOrder:
      pose.parts[target].order = nearest_whole(value[0], INT_MIN, INT_MAX);
      break;
    case Channel::kVisible:
      pose.parts[target].visible = value[0] != 0;
      break;
    case Channel::kAlternate:
      pose.parts[target].shown = nearest_whole(value[0], 0, count(character.parts[target].alternates) - 1);
      break;
    case Channel::kBlend:
      pose.parts[target].blend = static_cast<BlendMode>(nearest_whole(value[0], 0, static_cast<int>(BlendMode::kAdd)));
      break;
  }
}

}  // namespace

Pose rest_pose(const Character& character) {
  Pose pose;
  for (const Joint& joint : character.joints) pose.joints.push_back(joint.rest);
  for (const Part& part : character.parts) {
    pose.parts.push_back({part.morph_weights, part.tint, part.order, part.shown, part.blend, part.visible});
  }
  return pose;
}

float duration(const Clip& clip) {
  float last = 0;
  for (const Track& track : clip.tracks) {
    if (!track.times.empty()) last = std::max(last, track.times.back());
  }
  return last;
}

int value_size(const Track& track) {
  return count(track.values) / count(track.times) / (track.interpolation == Interpolation::kCubic ? 3 : 1);
}

Eigen::VectorXf sample(const Track& track, float seconds) {
  const auto next = static_cast<int>(std::ranges::upper_bound(track.times, seconds) - track.times.begin());
  const int key = std::max(next - 1, 0);
  const bool stepped = track.interpolation == Interpolation::kStep || track.channel >= Channel::kOrder;
  if (stepped || next == 0 || next == count(track.times)) return key_value(track, key);

  const float t = (seconds - track.times[key]) / (track.times[next] - track.times[key]);
  if (track.interpolation == Interpolation::kCubic) return hermite(track, key, t);
  const Value from = key_value(track, key);
  const Value to = key_value(track, next);
  if (track.channel == Channel::kRotation) return to_rotation(from).slerp(t, to_rotation(to)).coeffs();
  return (1 - t) * from + t * to;
}

Pose sample(const Character& character, const Clip& clip, float seconds) {
  Pose pose = rest_pose(character);
  apply(character, clip, seconds, pose);
  return pose;
}

void apply(const Character& character, const Clip& clip, float seconds, Pose& pose) {
  for (const Track& track : clip.tracks) {
    if (!track.times.empty()) apply(character, track, sample(track, seconds), pose);
  }
}

void mix(Transform& from, const Transform& to, float share) {
  from.translation += share * (to.translation - from.translation);
  from.rotation = from.rotation.slerp(share, to.rotation);
  from.scale += share * (to.scale - from.scale);
  from.shear += share * (to.shear - from.shear);
}

void mix(PartState& from, const PartState& to, float share) {
  PartState mixed = share < 0.5F ? from : to;
  mixed.tint = from.tint + share * (to.tint - from.tint);
  for (int i = 0; i < std::min(count(from.morph_weights), count(to.morph_weights)); ++i)
    mixed.morph_weights[i] = std::lerp(from.morph_weights[i], to.morph_weights[i], share);
  from = std::move(mixed);
}

std::vector<Affine> world_transforms(const Character& character, const Pose& pose) {
  std::vector<Affine> world(character.joints.size());
  for (int joint = 0; joint < count(world); ++joint) {
    const int parent = character.joints[joint].parent;
    const Affine local = to_affine(pose.joints[joint]);
    world[joint] = parent == kNone ? local : world[parent] * local;
  }
  return world;
}

bool is_masked(const Character& character, const Pose& pose, int part, int mask) {
  const int order = pose.parts[part].order;
  const int first = pose.parts[mask].order;
  const int last = pose.parts[character.parts[mask].mask_end].order;
  return order > first && (order <= last || last <= first);
}

}  // namespace pegbar::rig
