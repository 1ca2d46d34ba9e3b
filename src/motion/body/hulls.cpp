#include <limits>

#include "core/lists.hpp"
#include "motion/body/survey.hpp"
#include "motion/spring/stretch.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

// With this many, a ball's hull is within 3% of its radius.
constexpr int kDirections = 96;
using Directions = Eigen::Matrix<float, kDirections, 3>;

/// The six axes, then a golden spiral.
Directions spread_directions() {
  Directions directions;
  directions.topRows<6>() << Eigen::Matrix3f::Identity(), -Eigen::Matrix3f::Identity();
  for (int k = 6; k < kDirections; ++k) {
    const float y = 1 - static_cast<float>(2 * (k - 6) + 1) / (kDirections - 6);
    const float angle = static_cast<float>(k) * 2 * kPi / std::numbers::phi_v<float>;
    directions.row(k) << std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle);
  }
  return directions;
}

/// The furthest point so far in each direction.
class Extremes {
 public:
  void add(const Vec3& point) {
    static const Directions directions = spread_directions();
    if (points_.empty()) points_.assign(kDirections, point);
    const Eigen::Array<float, kDirections, 1> along = directions.lazyProduct(point);
    for (int k = 0; k < kDirections; ++k) {
      if (along[k] > best_[k]) points_[k] = point;
    }
    best_ = best_.max(along);
  }

  [[nodiscard]] std::vector<Vec3> distinct() const {
    std::vector<Vec3> points;
    for (const Vec3& point : points_) {
      if (!std::ranges::contains(points, point)) points.push_back(point);
    }
    return points;
  }

 private:
  Eigen::Array<float, kDirections, 1> best_ = decltype(best_)::Constant(std::numeric_limits<float>::lowest());
  std::vector<Vec3> points_;
};

/// For each joint, the one that its vertices count for.
std::vector<int> owners(const Character& character) {
  const int joints = count(character.joints);
  std::vector<bool> has_child(joints);
  std::vector<bool> has_part(joints);
  for (const Joint& joint : character.joints) {
    if (joint.parent != kNone) has_child[joint.parent] = true;
  }
  std::vector<int> stretched(joints, kNone);  // The bone whose stretch leaf holds a rigid piece.
  for (const Part& part : character.parts) {
    if (part.skin != kNone || part.joint == kNone) continue;
    has_part[part.joint] = true;
    const int holder = character.joints[part.joint].parent;
    if (holder == kNone || !is_stretch_leaf(character.joints[holder])) continue;
    stretched[part.joint] = character.joints[holder].parent;
    if (character.joints[part.joint].name == character.joints[stretched[part.joint]].name + ".piece")
      has_part[stretched[part.joint]] = true;
  }
  std::vector<int> owner(joints);
  for (int index = 0; index < joints; ++index) {
    const Joint& joint = character.joints[index];
    const bool leaf = joint.parent != kNone && !has_child[index];
    const bool gives = leaf && (joint.rest.translation.isZero() || (has_part[index] && !has_part[joint.parent]));
    owner[index] = gives ? joint.parent : index;
    if (stretched[index] != kNone) owner[index] = stretched[index];
  }
  return owner;
}

}  // namespace

std::vector<std::vector<Vec3>> flesh_hulls(const Character& character, const std::vector<Affine>& world) {
  const std::vector<int> owner = owners(character);
  const rig::Pose pose = rig::rest_pose(character);
  std::vector<Extremes> extremes(character.joints.size());
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    if (!part.visible) continue;
    for (const Mesh& mesh : part.alternates[part.shown].meshes) {
      const std::vector<Vec3> points = rig::deform(character, part, mesh, pose.parts[index], world).points;
      for (int vertex = 0; vertex < count(points); ++vertex) {
        const int joint = rig::chief_joint(character, part, mesh, vertex);
        if (joint != kNone) extremes[owner[joint]].add(points[vertex]);
      }
    }
  }
  return mapped(extremes, &Extremes::distinct);
}

}  // namespace pegbar::motion
