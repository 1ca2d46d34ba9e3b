#include "formats/bvh/bones.hpp"

namespace pegbar::formats::bvh {
namespace {

/// The joints that are plainly bones: those of its skins, or failing that the ones that
/// carry parts, or else all.
std::vector<bool> plain_bones(const Character& character) {
  std::vector<bool> plain(character.joints.size());
  const auto none = [&] { return std::ranges::count(plain, true) == 0; };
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

/// The leaves that do nothing but hold a mesh in place, as a sword's node does under a hand.
std::vector<bool> mesh_holders(const Character& character) {
  std::vector<bool> holders(character.joints.size());
  for (const Part& part : character.parts) {
    if (part.joint != kNone) holders[part.joint] = true;
  }
  for (const Joint& joint : character.joints) {
    if (joint.parent != kNone) holders[joint.parent] = false;
  }
  for (const Clip& clip : character.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel <= Channel::kShear) holders[track.target] = false;
    }
  }
  return holders;
}

}  // namespace

std::vector<int> bones_of(const Character& character) {
  const std::vector<bool> plain = plain_bones(character);
  const std::vector<bool> holders = mesh_holders(character);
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
    kept[joint] = plain[joint] || joins || (under_bone[joint] && !holders[joint]);
    if (kept[joint]) bones.push_back(joint);
  }
  return bones;
}

}  // namespace pegbar::formats::bvh
