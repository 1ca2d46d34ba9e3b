#include "core/rotation.hpp"
#include "motion/body/survey.hpp"
#include "rig/transform.hpp"

namespace pegbar::motion {
namespace {

// Enough to average over a walk cycle or a dance, and the same cost for any length.
constexpr int kGlimpses = 48;
// A T-pose has at most three fifths of its bones' length along one axis. Rigs with no rest pose have nearly all.
constexpr float kCollapsedShare = 0.7F;
// A figure with hanging arms lies along one axis too, but then its clips stay nearer to it than this.
constexpr float kStrangeAngle = radians(45);
// An offset that is further than this share from what the position channels hold is a placeholder.
constexpr float kWrongOffset = 0.4F;

/// The joints from the top down to the first fork. They place the figure, and are no part of its pose.
std::vector<bool> placing_joints(const Character& character) {
  std::vector<int> branches(character.joints.size());
  std::vector<bool> has_child(character.joints.size());
  for (int joint = count(branches) - 1; joint >= 0; --joint) {
    const int parent = character.joints[joint].parent;
    if (parent == kNone) continue;
    has_child[parent] = true;
    branches[parent] += static_cast<int>(has_child[joint]);
  }
  std::vector<bool> placing(branches.size());
  for (int joint = 0; joint < count(placing); ++joint) {
    const int parent = character.joints[joint].parent;
    placing[joint] = parent == kNone || (placing[parent] && branches[parent] == 1);
  }
  return placing;
}

Transform mean_transform(const std::vector<rig::Pose>& poses, int joint) {
  Transform mean = poses.front().joints[joint];
  Vec4 rotation = Vec4::Zero();
  mean.translation.setZero();
  for (const rig::Pose& pose : poses) {
    const Vec4 turn = pose.joints[joint].rotation.coeffs();
    rotation += rotation.dot(turn) < 0 ? Vec4(-turn) : turn;
    mean.translation += pose.joints[joint].translation / static_cast<float>(poses.size());
  }
  mean.rotation = Quat(rotation.normalized());
  return mean;
}

bool is_collapsed(const Character& character, const rig::Pose& rest, const rig::Pose& mean,
                  const std::vector<bool>& placing) {
  const std::vector<Affine> resting = rig::world_transforms(character, rest);
  const std::vector<Affine> moving = rig::world_transforms(character, mean);
  Vec3 along_axes = Vec3::Zero();
  float length = 0;
  float strangeness = 0;
  for (int joint = 0; joint < count(resting); ++joint) {
    if (placing[joint]) continue;
    const int parent = character.joints[joint].parent;
    const Vec3 bone = resting[joint].translation() - resting[parent].translation();
    const Vec3 usual = moving[joint].translation() - moving[parent].translation();
    int axis = 0;
    if (bone.cwiseAbs().maxCoeff(&axis) > 0.97F * bone.norm()) along_axes[axis] += bone.norm();
    length += bone.norm();
    strangeness += bone.norm() * angle_between(bone, usual);
  }
  return along_axes.maxCoeff() > kCollapsedShare * length && strangeness > kStrangeAngle * length;
}

/// The rotation by right angles that is nearest to this one.
Quat squared_up(const Quat& rotation) {
  Eigen::Matrix3f left = rotation.toRotationMatrix();
  Eigen::Matrix3f axes = Eigen::Matrix3f::Zero();
  for (int found = 0; found < 3; ++found) {
    int row = 0;
    int column = 0;
    left.cwiseAbs().maxCoeff(&row, &column);
    axes(row, column) = std::copysign(1.0F, left(row, column));
    left.row(row).setZero();
    left.col(column).setZero();
  }
  return rotation_of(axes);
}

/// Whether two transforms differ by more than an exporter's rounding.
bool differ(const Transform& a, const Transform& b) {
  return a.rotation.angularDistance(b.rotation) > radians(0.5F) ||
         (a.translation - b.translation).norm() > 0.01F * (a.translation.norm() + b.translation.norm());
}

void take_bind_pose(const Character& character, const Skin& skin, rig::Pose& pose) {
  std::vector<const Affine*> inverse_binds(character.joints.size());
  for (int place = 0; place < count(skin.joints); ++place)
    inverse_binds[skin.joints[place]] = &skin.inverse_binds[place];
  std::vector<int> tops;
  bool posed = false;
  for (const int joint : skin.joints) {
    const int parent = character.joints[joint].parent;
    if (parent == kNone || inverse_binds[parent] == nullptr) {
      tops.push_back(joint);
      continue;
    }
    const Affine local = *inverse_binds[parent] * inverse_binds[joint]->inverse();
    // Some exporters give no binds at all to the joints that move no vertex.
    const auto is_blank = [&](int one) {
      return inverse_binds[one]->matrix().isIdentity() && !character.joints[one].rest.translation.isZero();
    };
    const bool given = !is_blank(joint) && !is_blank(parent) && local.matrix().allFinite();
    if (!given || !differ(rig::to_transform(local), pose.joints[joint])) continue;
    pose.joints[joint] = rig::to_transform(local);
    posed = true;
  }
  if (!posed) return;
  // The bind space may lie on its side, but never askew: that much is the pose.
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  for (const int top : tops) {
    const Quat lean = rotation_of((world[top] * *inverse_binds[top]).linear());
    const Quat own = rotation_of(world[top].linear());
    pose.joints[top].rotation *= own.conjugate() * squared_up(lean) * lean.conjugate() * own;
  }
}

}  // namespace

rig::Pose bind_pose(const Character& character) {
  rig::Pose pose = rig::rest_pose(character);
  const auto largest =
      std::ranges::max_element(character.skins, {}, [](const Skin& skin) { return skin.joints.size(); });
  if (largest != character.skins.end()) take_bind_pose(character, *largest, pose);
  return pose;
}

std::vector<rig::Pose> glimpses(const Character& character) {
  std::vector<rig::Pose> poses;
  if (character.clips.empty()) return poses;
  const Clip& clip = character.clips.front();
  poses.reserve(kGlimpses);
  for (int k = 1; k <= kGlimpses; ++k) {
    poses.push_back(rig::sample(character, clip, rig::duration(clip) * static_cast<float>(k) / kGlimpses));
  }
  return poses;
}

rig::Pose telling_pose(const Character& character, bool& averaged) {
  rig::Pose rest = rig::rest_pose(character);
  const std::vector<rig::Pose> poses = glimpses(character);
  if (poses.empty()) return rest;
  const std::vector<bool> placing = placing_joints(character);
  rig::Pose mean = rest;
  for (int joint = 0; joint < count(placing); ++joint) {
    if (placing[joint]) continue;
    const Transform usual = mean_transform(poses, joint);
    Vec3& offset = rest.joints[joint].translation;
    if ((offset - usual.translation).norm() > kWrongOffset * usual.translation.norm()) offset = usual.translation;
    mean.joints[joint].translation = offset;
    mean.joints[joint].rotation = usual.rotation;
  }
  averaged = is_collapsed(character, rest, mean, placing);
  return averaged ? mean : rest;
}

}  // namespace pegbar::motion
