#include "formats/gltf/read.hpp"

#include <cmath>
#include <set>

#include "core/lineage.hpp"
#include "core/lists.hpp"
#include "formats/gltf.hpp"
#include "formats/gltf/materials.hpp"
#include "formats/gltf/meshes.hpp"
#include "formats/gltf/tracks.hpp"
#include "formats/gltf/turning.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"

namespace pegbar::formats {
namespace gltf {
namespace {

// A vertex names its joints in 16 bits.
constexpr int kMostSkinJoints = 65535;

std::vector<int> parents_of(const tinygltf::Model& model) {
  std::vector<int> parents(model.nodes.size(), kNone);
  for (int node = 0; node < count(parents); ++node) {
    for (const int child : model.nodes[node].children) {
      if (item(parents, child, "node") != kNone) refuse("node {} has two parents", child);
      parents[child] = node;
    }
  }
  return parents;
}

std::vector<int> parents_first(const std::vector<int>& parents) {
  Lineage lineage = order_by_descent(parents);
  if (lineage.in_cycle != kNone) refuse("node {} is in a cycle: it is its own ancestor", lineage.in_cycle);
  return std::move(lineage.order);
}

Transform transform_of(const tinygltf::Node& node) {
  if (!node.matrix.empty()) {
    const Eigen::VectorXf matrix = numbers_or(node.matrix, Eigen::VectorXf::Zero(16), "a node's matrix");
    return rig::to_transform(Affine(Eigen::Matrix4f(matrix.data())));
  }
  const Vec4 rotation = numbers_or(node.rotation, Vec4::UnitW(), "a node's rotation");
  return {.translation = numbers_or(node.translation, Vec3::Zero(), "a node's translation"),
          .rotation = std::isnormal(rotation.squaredNorm()) ? Quat(rotation.normalized()) : Quat::Identity(),
          .scale = numbers_or(node.scale, Vec3::Ones(), "a node's scale")};
}

/// A file from another program has nothing baked: every node is a joint, and every mesh in the scene a part.
class Reader {
 public:
  explicit Reader(const tinygltf::Model& model)
      : model_(model),
        accessors_(model),
        parents_(parents_of(model)),
        order_(parents_first(parents_)),
        joint_of_(order_.size(), kNone),
        morphed_part_of_(order_.size(), kNone) {}

  Reading read(Textures textures) && {
    const Extras extras = read_extras(model_);
    character_.ink = extras.ink;
    character_.views = extras.views;
    character_.puppet = extras.puppet;
    if (scene() != nullptr) character_.name = scene()->name;
    const Baking baking = extras.baking ? *extras.baking : nothing_baked();
    read_joints(baking);
    read_materials(model_, baking.materials, textures, character_);
    for (int i = 0; i < baking.skins; ++i) character_.skins.push_back(read_skin(item(model_.skins, i, "skin")));
    if (extras.baking) {
      for (const PartRecord& record : baking.parts) {
        if (record.part.mask_end != kNone) item(baking.parts, record.part.mask_end, "part");
        character_.parts.push_back(unbake_part(record));
      }
    } else {
      for (const int node : shown_meshes()) character_.parts.push_back(read_part(node));
    }
    character_.turning = read_turning(extras, model_, accessors_, character_);
    for (const ClipRecord& record : baking.clips) character_.clips.push_back(read_clip(record));
    std::vector<int> joint_nodes;
    std::ranges::copy_if(order_, std::back_inserter(joint_nodes), [&](int node) { return joint_of_[node] != kNone; });
    return {std::move(character_), std::move(joint_nodes), std::move(part_nodes_), parents_, extras};
  }

 private:
  [[nodiscard]] const tinygltf::Scene* scene() const {
    return model_.scenes.empty() ? nullptr : &item(model_.scenes, std::max(model_.defaultScene, 0), "scene");
  }

  [[nodiscard]] Baking nothing_baked() const {
    Baking baking;
    baking.joints = count(model_.nodes);
    baking.skins = count(model_.skins);
    baking.materials = count(model_.materials);
    for (int i = 0; i < count(model_.animations); ++i) baking.clips.push_back({{model_.animations[i].name, {}}, i});
    return baking;
  }

  void read_joints(const Baking& baking) {
    std::vector<int> nearest_joint(order_.size(), kNone);
    const std::set<int> later(baking.later_joints.begin(), baking.later_joints.end());
    for (const int node : order_) {
      const bool is_joint = node < baking.joints || later.contains(node);
      const int parent = parents_[node] == kNone ? kNone : nearest_joint[parents_[node]];
      if (is_joint) {
        joint_of_[node] = add(character_.joints, {model_.nodes[node].name, parent, transform_of(model_.nodes[node])});
      }
      nearest_joint[node] = is_joint ? joint_of_[node] : parent;
    }
    for (const JointRecord& record : baking.altered_joints) {
      Joint& joint = character_.joints[joint_at(record.joint)];
      joint = {record.name, joint.parent, record.rest};
    }
    for (const Affine& world : rig::world_transforms(character_, rig::rest_pose(character_))) {
      if (!world.matrix().allFinite()) refuse("its nodes' transforms multiply to a number that is not finite");
    }
  }

  [[nodiscard]] int joint_at(int node) const {
    if (item(joint_of_, node, "node") == kNone) refuse("node {} is not a joint", node);
    return joint_of_[node];
  }

  Skin read_skin(const tinygltf::Skin& source) {
    const int size = count(source.joints);
    if (size < 1 || size > kMostSkinJoints) refuse("a skin has {} joints, and may have 1 to {}", size, kMostSkinJoints);
    if (count(std::set(source.joints.begin(), source.joints.end())) != size) refuse("a skin names one joint twice");
    Skin skin{{}, std::vector(size, Affine::Identity())};
    for (const int node : source.joints) skin.joints.push_back(joint_at(node));
    if (source.inverseBindMatrices == kNone) return skin;
    const auto matrices = accessors_.vectors<16>(source.inverseBindMatrices);
    if (count(matrices) < size) refuse("a skin has {} inverse bind matrices for {} joints", matrices.size(), size);
    for (int i = 0; i < size; ++i) skin.inverse_binds[i].affine() = Eigen::Matrix4f(matrices[i].data()).topRows<3>();
    return skin;
  }

  /// The nodes with a mesh in the default scene, or all of them if there is no scene.
  [[nodiscard]] std::vector<int> shown_meshes() const {
    std::vector<char> shown(order_.size(), scene() == nullptr ? 1 : 0);
    for (const int root : scene() == nullptr ? std::vector<int>() : scene()->nodes) {
      item(model_.nodes, root, "node");
      shown[root] = 1;
    }
    std::vector<int> nodes;
    for (const int node : order_) {
      if (parents_[node] != kNone && shown[parents_[node]] != 0) shown[node] = 1;
      if (shown[node] != 0 && model_.nodes[node].mesh != kNone) nodes.push_back(node);
    }
    return nodes;
  }

  std::vector<Mesh> meshes_at(int node, int skin) {
    const int mesh = item(model_.nodes, node, "node").mesh;
    const int skin_size = skin == kNone ? 0 : count(item(character_.skins, skin, "skin").joints);
    return mesh == kNone ? std::vector<Mesh>() : read_meshes(model_, accessors_, mesh, skin_size);
  }

  Part read_part(int index) {
    const tinygltf::Node& node = model_.nodes[index];
    part_nodes_.push_back({index});
    Part part;
    part.alternates.push_back({"", meshes_at(index, node.skin)});
    const std::vector<Mesh>& meshes = part.alternates[0].meshes;
    const tinygltf::Mesh& mesh = model_.meshes[node.mesh];
    part.name = node.name.empty() ? mesh.name : node.name;
    if (!meshes.empty() && !meshes[0].influences.empty()) {
      part.skin = node.skin;
    } else {
      part.joint = joint_of_[index];
    }
    if (!meshes.empty() && !meshes[0].morphs.empty()) {
      const Eigen::VectorXf weights =
          numbers_or(node.weights.empty() ? mesh.weights : node.weights, Eigen::VectorXf::Zero(count(meshes[0].morphs)),
                     "a list of morph weights");
      part.morph_weights.assign(weights.begin(), weights.end());
      morphed_part_of_[index] = count(character_.parts);
    }
    return part;
  }

  Alternate unbake_alternate(const AlternateRecord& record, const Part& part) {
    Alternate alternate{record.name, meshes_at(record.node, part.skin)};
    for (int i = 0; i < count(alternate.meshes); ++i) {
      Mesh& mesh = alternate.meshes[i];
      for (Vec3& point : mesh.surface.points) point.z() -= record.lift;
      mesh.material = item(record.materials, i, "material for primitive");
      if (mesh.material != kNone) item(character_.materials, mesh.material, "material");
      if (mesh.morphs.size() != part.morph_weights.size())
        refuse("the part {} has the wrong number of morph weights", part.name);
    }
    return alternate;
  }

  Part unbake_part(const PartRecord& record) {
    part_nodes_.push_back(mapped(record.alternates, &AlternateRecord::node));
    Part part = record.part;
    if (part.joint != kNone) part.joint = joint_at(part.joint);
    for (const AlternateRecord& alternate : record.alternates)
      part.alternates.push_back(unbake_alternate(alternate, part));
    item(part.alternates, part.shown, "alternate");
    // Every alternate is driven by the same weights, so one of them speaks for the part.
    const auto drawn = std::ranges::find_if(record.alternates, [](const auto& one) { return !one.materials.empty(); });
    if (drawn != record.alternates.end()) morphed_part_of_[drawn->node] = count(character_.parts);
    return part;
  }

  Clip read_clip(const ClipRecord& record) {
    Clip clip{record.clip.name, {}};
    if (record.animation != kNone) {
      const tinygltf::Animation& animation = item(model_.animations, record.animation, "animation");
      for (const tinygltf::AnimationChannel& channel : animation.channels) {
        const std::optional<Channel> driven = channel_of(channel);
        if (!driven) continue;
        const int target =
            item(driven == Channel::kMorphWeights ? morphed_part_of_ : joint_of_, channel.target_node, "node");
        if (target == kNone) continue;
        clip.tracks.push_back(read_track(accessors_, animation, channel));
        clip.tracks.back().target = target;
      }
    }
    clip.tracks.insert(clip.tracks.end(), record.clip.tracks.begin(), record.clip.tracks.end());
    for (Track& track : clip.tracks) track = checked(std::move(track), character_);
    return clip;
  }

  const tinygltf::Model& model_;
  AccessorReader accessors_;
  std::vector<int> parents_;
  std::vector<int> order_;
  std::vector<int> joint_of_;         ///< For each node; kNone if it is baked.
  std::vector<int> morphed_part_of_;  ///< For each node, the part whose morph weights it holds, or kNone.
  std::vector<std::vector<int>> part_nodes_;
  Character character_;
};

Reading read_named(const std::filesystem::path& file, Textures textures) {
  const Bytes content = read_file(file);
  return concerning(file, [&] {
    const tinygltf::Model model = load_model(content, std::filesystem::absolute(file).parent_path(), textures);
    Reading reading = read_model(model, textures);
    if (reading.character.name.empty()) reading.character.name = file.stem();
    return reading;
  });
}

}  // namespace

Reading read_model(const tinygltf::Model& model, Textures textures) {
  return Reader(model).read(textures);
}

}  // namespace gltf

Character read_gltf(const std::filesystem::path& file) {
  return gltf::read_named(file, gltf::Textures::kRead).character;
}

Character read_gltf_untextured(const std::filesystem::path& file) {
  return gltf::read_named(file, gltf::Textures::kSkip).character;
}

std::optional<CaptureSpace> read_capture_space(const std::filesystem::path& file) {
  return gltf::read_named(file, gltf::Textures::kSkip).extras.capture;
}

}  // namespace pegbar::formats
