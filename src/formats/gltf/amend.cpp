#include "formats/gltf/amend.hpp"

#include "core/lists.hpp"
#include "formats/gltf/accessors.hpp"
#include "formats/gltf/skeleton.hpp"

namespace pegbar::formats {
namespace gltf {
namespace {

using nlohmann::json;

// Less shear than this is what rounding leaves in a product of turns and scales.
constexpr float kNoShear = 1e-4F;

bool is_same(const Transform& one, const Transform& other) {
  return one.translation == other.translation && one.rotation == other.rotation && one.scale == other.scale;
}

/// Whether a character holds more than glTF's own nodes and channels can.
bool needs_baking(const Character& character) {
  const auto is_baked = [](const Track& track) {
    return track.channel >= Channel::kShear && track.channel != Channel::kMorphWeights;
  };
  return std::ranges::any_of(character.joints, [](const Joint& joint) { return joint.rest.shear.norm() > kNoShear; }) ||
         std::ranges::any_of(character.clips,
                             [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, is_baked); });
}

/// Whether a file of ours has, or would need, stand-in nodes that only the writer can keep in step with the joints.
bool needs_rewriting(const Character& wanted, const Reading& found, const tinygltf::Model& model) {
  return found.extras.baking &&
         (count(model.skins) > found.extras.baking->skins || needs_baking(found.character) || needs_baking(wanted));
}

void check_same_character(const Character& wanted, const Character& found) {
  const auto kept = std::span(wanted.joints).first(std::min(wanted.joints.size(), found.joints.size()));
  if (!std::ranges::equal(kept, found.joints, {}, &Joint::parent, &Joint::parent) ||
      wanted.parts.size() != found.parts.size() || wanted.skins.size() != found.skins.size()) {
    throw InputError("it has changed since it was read; run the command again");
  }
}

/// Hangs a node under a joint, or with kNone where the skeleton's own roots hang.
void attach(int node, int joint, Amendment& amendment) {
  json& root = amendment.document.root();
  Reading& found = amendment.found;
  const int top = found.node_parents.empty() ? kNone : found.node_parents[found.joint_nodes[0]];
  const int parent = joint == kNone ? top : found.joint_nodes[joint];
  found.node_parents.resize(root["nodes"].size(), kNone);
  found.node_parents[node] = parent;
  if (parent != kNone) {
    root["nodes"][parent]["children"].push_back(node);
  } else if (root.contains("scenes")) {
    root["scenes"][root.value("scene", 0)]["nodes"].push_back(node);
  }
}

int add_node(const std::string& name, int joint, Amendment& amendment) {
  json& nodes = amendment.document.root()["nodes"];
  nodes.push_back({{"name", bone_name(name)}});
  attach(count(nodes) - 1, joint, amendment);
  return count(nodes) - 1;
}

void amend_joints(Amendment& amendment) {
  Reading& found = amendment.found;
  json& nodes = amendment.document.root()["nodes"];
  std::vector<JointRecord> altered;
  for (int index = 0; index < count(amendment.wanted.joints); ++index) {
    const Joint& joint = amendment.wanted.joints[index];
    const bool is_new = index >= count(found.character.joints);
    if (is_new) found.joint_nodes.push_back(add_node(joint.name, joint.parent, amendment));
    const int node = found.joint_nodes[index];
    if (is_new || !is_same(joint.rest, found.character.joints[index].rest)) set_transform(joint.rest, nodes[node]);
    if (!found.extras.baking) continue;
    if (is_new) found.extras.baking->later_joints.push_back(node);
    if (nodes[node].value("name", "") != joint.name) altered.push_back({node, joint.name, joint.rest});
  }
  if (found.extras.baking) found.extras.baking->altered_joints = std::move(altered);
}

void amend_skins(Amendment& amendment) {
  for (int index = 0; index < count(amendment.wanted.skins); ++index) {
    const Skin& skin = amendment.wanted.skins[index];
    const Skin& before = amendment.found.character.skins[index];
    json& written = amendment.document.root()["skins"][index];
    written["joints"] = mapped(skin.joints, [&](int joint) { return amendment.found.joint_nodes[joint]; });
    const std::vector<float> numbers = inverse_bind_numbers(skin);
    if (numbers == inverse_bind_numbers(before)) continue;
    const int replaced = written.value("inverseBindMatrices", kNone);
    written.erase("inverseBindMatrices");
    amendment.document.release({replaced});
    written["inverseBindMatrices"] = amendment.document.add_floats(numbers, TINYGLTF_TYPE_MAT4);
  }
}

/// In a file of ours a mesh has a node to itself, which moves.
void move_node(int node, int joint, Amendment& amendment) {
  if (const int parent = amendment.found.node_parents[node]; parent != kNone) {
    json& holder = amendment.document.root()["nodes"][parent];
    std::erase(holder["children"].get_ref<json::array_t&>(), json(node));
    if (holder["children"].empty()) holder.erase("children");
  }
  attach(node, joint, amendment);
}

void redirect_morph_channels(int from, int to, json& root) {
  const json::json_pointer pointer("/extensions/KHR_animation_pointer/pointer");
  for (json& animation : root["animations"]) {
    for (json& channel : animation["channels"]) {
      json& target = channel["target"];
      if (target["path"] == "weights" && target.value("node", kNone) == from) target["node"] = to;
      if (target.contains(pointer) && target[pointer] == fmt::format("/nodes/{}/weights", from)) {
        target[pointer] = fmt::format("/nodes/{}/weights", to);
      }
    }
  }
}

/// In another program's file the node stays where it is, for the code that knows it, and only its mesh moves.
int move_mesh(int from, const Part& part, Amendment& amendment) {
  json& nodes = amendment.document.root()["nodes"];
  const bool has_room = part.joint != kNone && !nodes[amendment.found.joint_nodes[part.joint]].contains("mesh");
  const int to =
      has_room ? amendment.found.joint_nodes[part.joint] : add_node(part.name + ".mesh", part.joint, amendment);
  for (const char* member : {"mesh", "weights"}) {
    if (nodes[from].contains(member)) nodes[to][member] = nodes[from][member];
    nodes[from].erase(member);
  }
  redirect_morph_channels(from, to, amendment.document.root());
  return to;
}

void amend_parts(Amendment& amendment) {
  Reading& found = amendment.found;
  for (int index = 0; index < count(amendment.wanted.parts); ++index) {
    const Part& part = amendment.wanted.parts[index];
    if (part.skin != kNone || part.joint == found.character.parts[index].joint) continue;
    if (found.extras.baking) {
      for (const int node : found.part_nodes[index]) move_node(node, part.joint, amendment);
      found.extras.baking->parts[index].part.joint = part.joint == kNone ? kNone : found.joint_nodes[part.joint];
    } else {
      found.part_nodes[index] = {move_mesh(found.part_nodes[index][0], part, amendment)};
    }
  }
}

Bytes rewrite(Character character, const tinygltf::Model& model) {
  Reading textured = read_model(model, Textures::kRead);
  character.materials = std::move(textured.character.materials);
  character.textures = std::move(textured.character.textures);
  return textured.extras.capture ? encode_glb(character, *textured.extras.capture) : encode_glb(character);
}

Bytes amend(const Character& character, ByteView file, const tinygltf::Model& model) {
  Reading found = read_model(model, Textures::kSkip);
  if (needs_rewriting(character, found, model)) return rewrite(character, model);
  check_same_character(character, found.character);
  Amendment amendment{character, std::move(found), {file, model}};
  amend_joints(amendment);
  amend_parts(amendment);
  amend_clips(amendment);
  amend_skins(amendment);
  if (amendment.found.extras.baking) update_extras(*amendment.found.extras.baking, amendment.document.root());
  return std::move(amendment.document).save();
}

}  // namespace

void set_transform(const Transform& transform, json& node) {
  node.erase("matrix");
  node["translation"] = to_numbers(transform.translation);
  node["rotation"] = to_numbers(transform.rotation.normalized().coeffs());
  node["scale"] = to_numbers(transform.scale);
}

}  // namespace gltf

Bytes amend_gltf(const Character& character, const std::filesystem::path& original) {
  const Bytes content = read_file(original);
  return concerning(original, [&] {
    const tinygltf::Model model =
        gltf::load_model(content, std::filesystem::absolute(original).parent_path(), gltf::Textures::kSkip);
    try {
      return gltf::amend(character, content, model);
    } catch (const nlohmann::json::exception& error) {
      gltf::refuse("not valid glTF ({})", error.what());
    }
  });
}

}  // namespace pegbar::formats
