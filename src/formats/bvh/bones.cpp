#include "formats/bvh/bones.hpp"

namespace pegbar::formats::bvh {
namespace {

/// The joints that are plainly bones: those of its skins, or failing that the ones that
/// carry parts, or else all.
std::vector<bool> plain_bones(const Character& character) {
  std::vector<bool> plain(character.joints.size());
  const auto none = [&] { return !std::ranges::contains(plain, true); };
  for (const Skin& skin : character.skins) {
    for (const int joint : skin.joints) plain[joint] = true;
  }
  if (!none()) return plain;
  for (const Part& part : character.parts) {
    if (part.joint != kNone) plain[part.joint] = true;
  }
  if (none()) plain.flip();
  return plain;
}

/// The joints that do nothing which BVH could show: they hold a mesh in place, as a sword's node does under a hand, or
/// scale their parent's flesh from where it is, as those for squash do.
std::vector<bool> attachments(const Character& character, const std::vector<bool>& plain) {
  const std::vector<bool> moved = keyed_joints(character, Channel::kTranslation, Channel::kRotation);
  const std::vector<bool> scaled = keyed_joints(character, Channel::kScale, Channel::kScale);
  std::vector<bool> attached(character.joints.size());
  for (const Part& part : character.parts) {
    if (part.joint != kNone) attached[part.joint] = !plain[part.joint];
  }
  std::vector<bool> carries_bone(attached.size());
  for (int index = count(attached) - 1; index >= 0; --index) {
    const Joint& joint = character.joints[index];
    const bool only_scales = joint.parent != kNone && joint.rest.translation == Vec3::Zero() &&
                             (scaled[index] || joint.rest.scale != Vec3::Ones());
    attached[index] =
        (attached[index] || (only_scales && plain[joint.parent])) && !moved[index] && !carries_bone[index];
    if (joint.parent != kNone && !attached[index]) carries_bone[joint.parent] = true;
  }
  return attached;
}

}  // namespace

std::vector<bool> keyed_joints(const Character& character, Channel first, Channel last) {
  std::vector<bool> keyed(character.joints.size());
  for (const Clip& clip : character.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel >= first && track.channel <= last) keyed[track.target] = true;
    }
  }
  return keyed;
}

std::vector<int> bones_of(const Character& character) {
  const std::vector<bool> plain = plain_bones(character);
  const std::vector<bool> attached = attachments(character, plain);
  std::vector<int> branches(plain.size());  // How many of a joint's children lead to a plain bone.
  for (int joint = count(plain) - 1; joint >= 0; --joint) {
    const int parent = character.joints[joint].parent;
    if (parent != kNone && (plain[joint] || branches[joint] > 0)) ++branches[parent];
  }
  std::vector<int> bones;
  std::vector<bool> under_bone(plain.size());
  std::vector<bool> kept(plain.size());
  for (int joint = 0; joint < count(plain); ++joint) {
    const int parent = character.joints[joint].parent;
    under_bone[joint] = parent != kNone && (plain[parent] || under_bone[parent]);
    // Where bones branch from a node that is none, it is kept, as most programs want a single root.
    const bool joins = branches[joint] > (parent != kNone && kept[parent] ? 0 : 1);
    kept[joint] = !attached[joint] && (plain[joint] || joins || under_bone[joint]);
    if (kept[joint]) bones.push_back(joint);
  }
  return bones;
}

}  // namespace pegbar::formats::bvh
