#include "formats/bvh/plan.hpp"

#include <numeric>

#include "core/limits.hpp"
#include "formats/bvh/bones.hpp"
#include "formats/bvh/numbers.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"

namespace pegbar::formats::bvh {
namespace {

// Z, X, Y is the order of the format's first files, which every reader takes.
constexpr std::array<Column, 6> kRootColumns = {{{false, 0}, {false, 1}, {false, 2}, {true, 2}, {true, 0}, {true, 1}}};
// A last bone has no length of its own, and is drawn this long against the one before it.
constexpr float kLastBoneShare = 0.5F;

/// Ends every branch in an End Site, which is how importers learn the last bone's length.
void end_branches(const Character& character, Plan& plan) {
  const int given = count(plan.nodes);
  const std::vector<bool> keyed = keyed_joints(character, Channel::kTranslation, Channel::kRotation);
  std::vector<int> children(given);
  for (const Node& node : plan.nodes) {
    if (node.parent != kNone) ++children[node.parent];
  }
  for (int leaf = 0; leaf < given; ++leaf) {
    if (children[leaf] > 0) continue;
    Node& node = plan.nodes[leaf];
    node.end_site = node.parent != kNone && !keyed[plan.joints[leaf]] &&
                    node.name == end_site_name(character.joints[plan.joints[node.parent]].name);
    if (node.end_site) {
      node.columns.clear();
      continue;
    }
    const Vec3 reach = node.parent == kNone ? Vec3::Zero() : Vec3(kLastBoneShare * node.offset);
    plan.nodes.push_back({"", leaf, reach, {}, true});
    plan.joints.push_back(kNone);
    plan.unturned.push_back(Quat::Identity());
  }
}

}  // namespace

float longest_bone(const std::vector<Node>& nodes) {
  float longest = 0;
  for (const Node& node : nodes) {
    if (node.parent != kNone) longest = std::max(longest, node.offset.norm());
  }
  return longest;
}

double length_steps(const std::vector<Node>& nodes) {
  const float longest = longest_bone(nodes);
  return std::pow(10, 6 - (std::isnormal(longest) ? std::ceil(std::log10(longest)) : 0));
}

Plan plan_afresh(const Character& character) {
  const std::vector<Affine> rest = rig::world_transforms(character, rig::rest_pose(character));
  Plan plan;
  plan.joints = bones_of(character);
  if (plan.joints.empty()) throw InputError("it has no joints to write as BVH; choose a file with a skeleton");
  std::vector<int> node_of(character.joints.size(), kNone);
  for (const int index : plan.joints) {
    const Joint& joint = character.joints[index];
    Node node{joint.name.empty() ? fmt::format("joint_{}", index) : joint.name,
              joint.parent == kNone ? kNone : node_of[joint.parent],
              rest[index].translation(),
              {}};
    if (node.parent != kNone) node.offset = rest[joint.parent].linear() * joint.rest.translation;
    node.columns.assign(kRootColumns.begin() + (node.parent == kNone ? 0 : 3), kRootColumns.end());
    node_of[index] = count(plan.nodes);
    plan.nodes.push_back(std::move(node));
    plan.unturned.push_back(rig::to_transform(rest[index]).rotation);
  }
  end_branches(character, plan);
  const double steps = length_steps(plan.nodes);
  for (Node& node : plan.nodes) {
    for (float& length : node.offset) length = rounded(length, steps);
  }
  if (count(plan.nodes) > limits::kBvhJoints) {
    throw InputError("its {} joints are past the limit of {} for BVH; write glTF instead", plan.nodes.size(),
                     limits::kBvhJoints);
  }
  return plan;
}

Plan plan_as_read(std::vector<Node> nodes) {
  std::vector<int> joints(nodes.size());
  std::iota(joints.begin(), joints.end(), 0);
  std::vector<Quat> unturned(nodes.size(), Quat::Identity());
  return {std::move(nodes), std::move(joints), std::move(unturned)};
}

}  // namespace pegbar::formats::bvh
