#pragma once

#include <vector>

#include "motion/body/role.hpp"
#include "rig/pose.hpp"

namespace pegbar::motion {

/// A joint, in the file's world and in the pose that is studied.
struct Station {
  Label label;  ///< From its name.
  Vec3 point = Vec3::Zero();
  Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();
  std::vector<Vec3> hull;   ///< The outermost vertices that mostly follow it.
  Box3 flesh;               ///< Round those.
  Vec3 tip = Vec3::Zero();  ///< The far end of its flesh, or its own point.
  bool live = false;        ///< Part of the body, and not a control or the node of a skinned mesh.
  bool is_end = false;      ///< Only marks where its parent's bone ends.
  bool is_fixture = false;  ///< By its name.
  int parent = kNone;
  int neighbour = kNone;      ///< For a joint that has no flesh above it, the one whose flesh it touches, if any.
  std::vector<int> children;  ///< The live ones.
  int heir = kNone;           ///< The child on the longest way down.
  float reach = 0;            ///< The length of that way, to the end of the flesh.
  int joints = 1;             ///< How many live ones descend from it, counting itself.
};

/// The measurements of a skeleton that its anatomy is found from.
struct Survey {
  std::vector<Station> stations;  ///< One for each joint.
  int top = kNone;                ///< The first live joint of the largest tree.
  float size = 1;                 ///< The longest side of the box round that tree.
  bool fleshed = false;           ///< It moves a mesh.
  bool averaged = false;          ///< The rest pose was of no use, so this is the mean pose of the first clip.

  const Station& operator[](int joint) const { return stations[joint]; }

  /// The joint and its live descendants, parents first.
  [[nodiscard]] std::vector<int> tree(int joint) const;
  /// The joint, its heir, and so on.
  [[nodiscard]] std::vector<int> chain(int joint) const;
  /// From the top of its tree down to the joint.
  [[nodiscard]] std::vector<int> lineage(int joint) const;
  /// The greatest extent along `direction` of a joint and its flesh.
  [[nodiscard]] float extent(int joint, const Vec3& direction) const;
  /// Likewise, with its descendants.
  [[nodiscard]] float tree_extent(int joint, const Vec3& direction) const;
};

/// The character must have a joint.
Survey survey_skeleton(const Character& character);

/// Rigs made for IK hang feet and hands from the root, and exporters flatten deforming bones. Gives each such joint the
/// parent that it has in the body. For a survey that has no children listed yet.
void adopt_strays(Survey& survey);

/// The pose to study a bare skeleton in: its rest, with whatever its first clip shows to be wrong there put right.
/// Sets `averaged` if that was every rotation.
rig::Pose telling_pose(const Character& character, bool& averaged);

/// The pose that the skins were bound in, which a file that was saved in mid-stride still records.
rig::Pose bind_pose(const Character& character);

/// Poses spread evenly over the first clip, or none.
std::vector<rig::Pose> glimpses(const Character& character);

/// For each joint, the outermost vertices of those that mostly follow it. The node of a rigid mesh, or a leaf
/// that only scales its parent's flesh, gives its vertices to its parent.
std::vector<std::vector<Vec3>> flesh_hulls(const Character& character, const std::vector<Affine>& world);

}  // namespace pegbar::motion
