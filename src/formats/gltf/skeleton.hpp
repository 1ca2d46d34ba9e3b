#pragma once

#include <map>
#include <set>
#include <vector>

#include "formats/gltf/container.hpp"
#include "model/character.hpp"

namespace pegbar::formats::gltf {

/// As well-formed UTF-8 that is short enough for Blender.
std::string bone_name(const std::string& name);

std::vector<float> inverse_bind_numbers(const Skin& skin);

/// A character's joints as nodes, under one root, with the baked nodes that stand in for what glTF lacks.
class Skeleton {
 public:
  /// The model must have no nodes yet: joint i becomes node i.
  Skeleton(const Character& character, tinygltf::Model& model);

  [[nodiscard]] int root() const { return root_; }
  [[nodiscard]] bool is_sheared(int joint) const { return shears_.contains(joint); }

  /// Gives the new node's index. `parent` may be kNone. A name too long for a bone is shortened.
  int add_node(const std::string& name, int parent, const Transform& transform = {});

  /// Adds a skin that follows copies of the `used` places of another, hung under `parent`, and gives its index.
  /// A skinned mesh ignores its own node's transform, so this is the only way to move or shrink it alone.
  int add_skin_under(int parent, int skin, const std::set<int>& used);

  /// Adds a track of a joint to an animation, for the joint and for its copies.
  void animate(const Track& track, tinygltf::Animation& animation);

 private:
  /// A shear in one plane is a turn, a stretch and another turn, which takes two nodes.
  struct ShearPlane {
    int plane = 0;
    int outer = kNone;
    int inner = kNone;
  };
  /// The nodes above a sheared joint's own, which is left with only the scale.
  struct ShearChain {
    int placed = kNone;  ///< Has the translation and the rotation.
    std::vector<ShearPlane> planes;
  };

  void attach(int node, int parent);
  void attach_joint(const Character& character, int index);
  void copy_under(int parent, int node, std::map<int, int>& copies);
  void animate_shear(const Track& track, const ShearPlane& nodes, tinygltf::Animation& animation);

  tinygltf::Model& model_;
  int root_ = kNone;
  std::vector<int> parents_;
  std::vector<std::vector<int>> instances_;  ///< For each node, itself and its copies.
  std::map<int, ShearChain> shears_;
};

}  // namespace pegbar::formats::gltf
