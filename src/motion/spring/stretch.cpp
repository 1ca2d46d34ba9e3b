#include "motion/spring/stretch.hpp"

#include <cmath>

#include "core/rotation.hpp"
#include "rig/transform.hpp"

namespace pegbar::motion {
namespace {

constexpr std::string_view kLeafEnding = ".squash";
constexpr float kUnseenStretch = 1e-4F;  // A stretch this near to 1 is not worth a joint.

bool has_track(const Clip& clip, int joint, Channel channel) {
  return std::ranges::any_of(clip.tracks,
                             [&](const Track& track) { return track.target == joint && track.channel == channel; });
}

/// The bone's direction in its joint's own space.
Vec3 own_direction(const Bone& bone) {
  const Vec3 span = bone.axes.inverse() * bone.span;
  return std::isnormal(span.squaredNorm()) ? span.normalized() : Vec3::UnitY();
}

/// Whether the part is a rigid piece of the bone: on its joint, or on a node that only holds it there.
bool is_piece_of(const Character& character, const Body& body, const Part& part, int joint) {
  if (part.skin != kNone || part.joint == kNone) return false;
  if (part.joint == joint) return true;
  const auto moves = [&](const Clip& clip) { return has_track(clip, part.joint, Channel::kRotation); };
  const Joint& node = character.joints[part.joint];
  return part.joint < count(body.bones) && node.parent == joint && label_named(node.name).role != Role::kHead &&
         body.bones[part.joint].role == Role::kOther && std::ranges::none_of(character.clips, moves);
}

/// A leaf whose Y runs along the bone, and which holds all that the joint held. kNone if that is nothing.
int add_leaf(Character& character, const Body& body, int joint) {
  const auto binds = [&](const Skin& skin) { return std::ranges::contains(skin.joints, joint); };
  const auto is_piece = [&](const Part& part) { return is_piece_of(character, body, part, joint); };
  if (std::ranges::none_of(character.skins, binds) && std::ranges::none_of(character.parts, is_piece)) return kNone;

  const Quat turn = rotation_between(Vec3::UnitY(), own_direction(body.bones[joint]));
  const Affine turn_back(turn.conjugate());
  const int leaf = count(character.joints);
  const std::string name = character.joints[joint].name;
  character.joints.push_back(
      {(name.empty() ? "joint_" + std::to_string(joint) : name) + std::string(kLeafEnding), joint, {.rotation = turn}});
  for (Skin& skin : character.skins) {
    const auto place = std::ranges::find(skin.joints, joint) - skin.joints.begin();
    if (place == count(skin.joints)) continue;
    // The leaf takes the joint's place, so no vertex changes. The joint stays in the skin so as to stay a bone.
    const Affine bind = skin.inverse_binds[place];
    skin.joints[place] = leaf;
    skin.inverse_binds[place] = turn_back * bind;
    skin.joints.push_back(joint);
    skin.inverse_binds.push_back(bind);
  }
  for (Part& part : character.parts) {
    if (!is_piece(part)) continue;
    const Affine held = part.joint == joint ? Affine::Identity() : rig::to_affine(character.joints[part.joint].rest);
    const std::string piece = character.joints[part.joint].name + ".piece";
    part.joint = count(character.joints);
    character.joints.push_back({piece, leaf, rig::to_transform(turn_back * held)});
  }
  return leaf;
}

int find_or_add_leaf(Character& character, const Body& body, int joint) {
  if (is_stretch_leaf(character.joints[joint])) return kNone;
  const int leaf = find_stretch_leaf(character, joint);
  return leaf == kNone ? add_leaf(character, body, joint) : leaf;
}

Vec3 stretched_scale(const Transform& leaf, const Bone& bone, float stretch, float girth) {
  // Another program may have given the leaf other axes since we made it.
  int along = 0;
  (leaf.rotation.conjugate() * own_direction(bone)).cwiseAbs().maxCoeff(&along);
  Vec3 scale = Vec3::Constant(girth / std::sqrt(stretch));
  scale[along] = stretch;
  return scale.cwiseProduct(leaf.scale);
}

float stretch_of(const Stance& stance, int joint) {
  return stance.stretches.empty() ? 1 : stance.stretches[joint];
}

bool is_stretched(const Stance& stance, int joint) {
  return std::abs(stretch_of(stance, joint) - 1) > kUnseenStretch;
}

/// Keys at rest whatever stretch drives and the clip does not. Blender leaves such a channel as the last clip set it.
void hold_unstretched(const Character& character, Clip& clip) {
  if (clip.tracks.empty()) return;
  const float start = clip.tracks.front().times.front();
  const auto hold = [&](int joint, Channel channel, const Vec3& value) {
    if (has_track(clip, joint, channel)) return;
    clip.tracks.push_back({channel, joint, Interpolation::kLinear, {start}, {value.x(), value.y(), value.z()}});
  };
  std::vector<bool> stretches(character.joints.size());
  for (const Joint& joint : character.joints) {
    if (is_stretch_leaf(joint)) stretches[joint.parent] = true;
  }
  for (int index = 0; index < count(character.joints); ++index) {
    const Joint& joint = character.joints[index];
    if (is_stretch_leaf(joint)) {
      hold(index, Channel::kScale, joint.rest.scale);
    } else if (joint.parent != kNone && stretches[joint.parent]) {
      hold(index, Channel::kTranslation, joint.rest.translation);
    }
  }
}

}  // namespace

bool is_stretch_leaf(const Joint& joint) {
  return joint.parent != kNone && joint.name.ends_with(kLeafEnding);
}

int find_stretch_leaf(const Character& character, int joint) {
  const auto leaf = std::ranges::find_if(character.joints,
                                         [&](const Joint& one) { return one.parent == joint && is_stretch_leaf(one); });
  return leaf == character.joints.end() ? kNone : static_cast<int>(leaf - character.joints.begin());
}

void add_stretch_tracks(Character& character, const Body& body, const Take& take, Clip& clip) {
  for (int joint = 0; joint < count(body.bones); ++joint) {
    if (std::ranges::none_of(take.frames, [&](const Stance& stance) { return is_stretched(stance, joint); })) continue;
    const int leaf = find_or_add_leaf(character, body, joint);
    if (leaf == kNone) continue;
    Track track{Channel::kScale, leaf, Interpolation::kLinear, {}, {}};
    for (int frame = 0; frame < count(take.frames); ++frame) {
      const Vec3 scale = stretched_scale(character.joints[leaf].rest, body.bones[joint],
                                         stretch_of(take.frames[frame], joint), take.frames[frame].girth);
      track.times.push_back(static_cast<float>(frame) / take.rate);
      track.values.insert(track.values.end(), scale.begin(), scale.end());
    }
    std::erase_if(clip.tracks, [&](const Track& old) { return old.target == leaf && old.channel == Channel::kScale; });
    clip.tracks.push_back(std::move(track));
  }
  hold_unstretched(character, clip);
  for (Clip& other : character.clips) hold_unstretched(character, other);
}

void stretch_rest_pose(Character& character, const Body& body, const Stance& stance) {
  for (int joint = 0; joint < count(body.bones); ++joint) {
    const int leaf = is_stretched(stance, joint) ? find_or_add_leaf(character, body, joint) : kNone;
    if (leaf == kNone) continue;
    Transform& rest = character.joints[leaf].rest;
    rest.scale = stretched_scale(rest, body.bones[joint], stance.stretches[joint], stance.girth);
  }
}

}  // namespace pegbar::motion
