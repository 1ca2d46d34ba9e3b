#include "formats/gltf/skeleton.hpp"

#include <cmath>

#include "formats/gltf/extras.hpp"
#include "formats/gltf/tracks.hpp"
#include "rig/pose.hpp"

namespace pegbar::formats::gltf {
namespace {

// The turns that stand for a shear are nearly linear in it, and are keyed each time that it changes by this much.
constexpr float kShearStep = 0.03F;
constexpr int kMostShearSteps = 16;
// Blender cuts a bone's name to this many bytes, and gives up on the file if that splits a character.
constexpr std::size_t kBoneNameBytes = 63;
// The axis that slides and the axis that it slides along with, in the order of Transform::shear.
constexpr std::array<std::array<int, 2>, 3> kShearAxes = {{{0, 1}, {0, 2}, {1, 2}}};

/// The singular value decomposition of a shear, in a closed form that is smooth through zero.
std::array<Transform, 2> shear_factors(int plane, float amount) {
  const auto [slid, along] = kShearAxes[plane];
  const Vec3 axis = Vec3::Unit(slid).cross(Vec3::Unit(along));
  const float stretch = std::exp(std::asinh(amount / 2));
  Transform outer{.rotation = Quat(Eigen::AngleAxisf(std::atan(1 / stretch), axis))};
  outer.scale[slid] = stretch;
  outer.scale[along] = 1 / stretch;
  return {outer, {.rotation = Quat(Eigen::AngleAxisf(-std::atan(stretch), axis))}};
}

std::array<bool, 3> sheared_planes(const Character& character, int joint) {
  const Vec3& rest = character.joints[joint].rest.shear;
  std::array<bool, 3> sheared = {rest.x() != 0, rest.y() != 0, rest.z() != 0};
  for (const Clip& clip : character.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel != Channel::kShear || track.target != joint) continue;
      for (int i = 0; i < count(track.values); ++i) sheared[i % 3] |= track.values[i] != 0;
    }
  }
  return sheared;
}

std::vector<float> baked_times(const Track& track) {
  if (track.interpolation == Interpolation::kStep) return track.times;
  std::vector<float> times = {track.times[0]};
  for (int key = 1; key < count(track.times); ++key) {
    const float change = (rig::sample(track, track.times[key]) - rig::sample(track, track.times[key - 1])).norm();
    const float wanted =
        track.interpolation == Interpolation::kCubic ? kMostShearSteps : std::ceil(change / kShearStep);
    const auto steps = static_cast<int>(std::clamp<float>(wanted, 1, kMostShearSteps));
    for (int step = 1; step <= steps; ++step) {
      const float time =
          std::lerp(track.times[key - 1], track.times[key], static_cast<float>(step) / static_cast<float>(steps));
      if (time > times.back()) times.push_back(time);
    }
  }
  return times;
}

void set_transform(const Transform& transform, tinygltf::Node& node) {
  node.translation = to_numbers(transform.translation);
  node.rotation = to_numbers(transform.rotation.normalized().coeffs());
  node.scale = to_numbers(transform.scale);
}

}  // namespace

std::string bone_name(const std::string& name) {
  const std::string whole = valid_utf8(name);
  std::size_t end = std::min(whole.size(), kBoneNameBytes);
  const auto continues_a_character = [](unsigned char byte) { return byte >> 6 == 0b10; };
  while (continues_a_character(whole[end])) --end;
  return whole.substr(0, end);
}

std::vector<float> inverse_bind_numbers(const Skin& skin) {
  std::vector<float> numbers;
  for (Affine matrix : skin.inverse_binds) {
    matrix.makeAffine();
    numbers.insert(numbers.end(), matrix.data(), matrix.data() + matrix.matrix().size());
  }
  return numbers;
}

Skeleton::Skeleton(const Character& character, tinygltf::Model& model) : model_(model) {
  for (const Joint& joint : character.joints) add_node(joint.name, kNone, joint.rest);
  root_ = add_node(character.name, kNone);
  for (int joint = 0; joint < count(character.joints); ++joint) attach_joint(character, joint);
}

int Skeleton::add_node(const std::string& name, int parent, const Transform& transform) {
  tinygltf::Node node;
  node.name = bone_name(name);
  set_transform(transform, node);
  const int index = add(model_.nodes, std::move(node));
  parents_.push_back(kNone);
  instances_.push_back({index});
  if (parent != kNone) attach(index, parent);
  return index;
}

void Skeleton::attach(int node, int parent) {
  model_.nodes[parent].children.push_back(node);
  parents_[node] = parent;
}

void Skeleton::attach_joint(const Character& character, int index) {
  const Joint& joint = character.joints[index];
  int parent = joint.parent == kNone ? root_ : joint.parent;
  const std::array<bool, 3> sheared = sheared_planes(character, index);
  if (sheared != std::array<bool, 3>{}) {
    ShearChain& chain = shears_[index];
    parent = chain.placed = add_node(joint.name + ".place", parent, {joint.rest.translation, joint.rest.rotation});
    // In this order the planes' product has no cross term.
    for (const int plane : {2, 1, 0}) {
      if (!sheared[plane]) continue;
      const auto [outer, inner] = shear_factors(plane, joint.rest.shear[plane]);
      const int stretched = add_node(joint.name + ".stretch", parent, outer);
      parent = add_node(joint.name + ".shear", stretched, inner);
      chain.planes.push_back({plane, stretched, parent});
    }
    set_transform({.scale = joint.rest.scale}, model_.nodes[index]);
  }
  attach(index, parent);
}

void Skeleton::copy_under(int parent, int node, std::map<int, int>& copies) {
  std::vector<int> lineage;
  for (int above = node; above != root_ && !copies.contains(above); above = parents_[above]) lineage.push_back(above);
  std::ranges::reverse(lineage);
  for (const int original : lineage) {
    const int copy = add_node(model_.nodes[parent].name + "." + model_.nodes[original].name,
                              parents_[original] == root_ ? parent : copies[parents_[original]]);
    model_.nodes[copy].translation = model_.nodes[original].translation;
    model_.nodes[copy].rotation = model_.nodes[original].rotation;
    model_.nodes[copy].scale = model_.nodes[original].scale;
    instances_[original].push_back(copy);
    copies[original] = copy;
  }
}

int Skeleton::add_skin_under(int parent, int skin, const std::set<int>& used) {
  tinygltf::Skin added = model_.skins[skin];
  std::map<int, int> copies;
  for (const int place : used) copy_under(parent, added.joints[place], copies);
  for (int& joint : added.joints) {
    if (copies.contains(joint)) joint = copies[joint];
  }
  return add(model_.skins, std::move(added));
}

void Skeleton::animate(const Track& track, tinygltf::Animation& animation) {
  const int joint = track.target;
  if (track.channel != Channel::kShear) {
    const int node = is_sheared(joint) && track.channel != Channel::kScale ? shears_[joint].placed : joint;
    add_track(model_, track, instances_[node], animation);
  } else if (is_sheared(joint)) {
    for (const ShearPlane& plane : shears_[joint].planes) animate_shear(track, plane, animation);
  }
}

void Skeleton::animate_shear(const Track& track, const ShearPlane& nodes, tinygltf::Animation& animation) {
  Track outer_turn{
      Channel::kRotation, 0, std::min(track.interpolation, Interpolation::kLinear), baked_times(track), {}};
  Track inner_turn = outer_turn;
  Track stretch = outer_turn;
  stretch.channel = Channel::kScale;
  const auto append = [](const auto& value, Track& to) {
    to.values.insert(to.values.end(), value.begin(), value.end());
  };
  for (const float time : stretch.times) {
    const auto [outer, inner] = shear_factors(nodes.plane, rig::sample(track, time)[nodes.plane]);
    append(outer.rotation.coeffs(), outer_turn);
    append(outer.scale, stretch);
    append(inner.rotation.coeffs(), inner_turn);
  }
  add_track(model_, outer_turn, instances_[nodes.outer], animation);
  add_track(model_, stretch, instances_[nodes.outer], animation);
  add_track(model_, inner_turn, instances_[nodes.inner], animation);
}

}  // namespace pegbar::formats::gltf
