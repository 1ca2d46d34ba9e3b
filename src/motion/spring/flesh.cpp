#include "motion/spring/flesh.hpp"

#include <cmath>

#include "motion/spring/soundings.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

constexpr float kDensity = 1000;
// In heights.
constexpr float kThinnest = 0.004F;  // A sheet weighs as if it were this thick.
constexpr float kTrunkRadius = 0.075F;
constexpr float kHeadRadius = 0.055F;
constexpr float kLegRadius = 0.035F;
constexpr float kRodRadius = 0.022F;

int heaviest_joint(const Skin& skin, const Influences& influences) {
  return skin.joints[influences.joints[std::ranges::max_element(influences.weights) - influences.weights.begin()]];
}

/// What is shown at rest, in the space of stances, with each vertex's bone as its owner.
std::vector<OwnedSurface> rest_surfaces(const Character& character, const Body& body) {
  const rig::Pose pose = rig::rest_pose(character);
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  const auto bone_of = [&](int joint) {
    // What rides on a bone, a leaf for its stretch included, is that bone's flesh.
    const auto rides = [&] { return joint >= count(body.bones) || body.bones[joint].role == Role::kOther; };
    const auto is_on_body = [&] { return character.joints[joint].parent != kNone && joint != body.hips; };
    while (rides() && is_on_body()) joint = character.joints[joint].parent;
    return joint;
  };
  std::vector<OwnedSurface> surfaces;
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    if (!part.visible) continue;
    OwnedSurface& owned = surfaces.emplace_back();
    for (const Mesh& mesh : part.alternates[part.shown].meshes) {
      const bool skinned = part.skin != kNone && !mesh.influences.empty();
      if (!skinned && part.joint == kNone) continue;
      geometry::append(owned.surface,
                       {rig::deform(character, part, mesh, pose.parts[index], world).points, mesh.surface.triangles});
      for (int vertex = 0; vertex < count(mesh.surface.points); ++vertex) {
        owned.owners.push_back(
            bone_of(skinned ? heaviest_joint(character.skins[part.skin], mesh.influences[vertex]) : part.joint));
      }
    }
    for (Vec3& point : owned.surface.points) point = body.to_y_up * point;
  }
  return surfaces;
}

float rod_radius(Role role) {
  using enum Role;
  if (role == kHips || role == kSpine) return kTrunkRadius;
  if (role == kHead) return kHeadRadius;
  return role == kThigh || role == kShin ? kLegRadius : kRodRadius;
}

Flesh rod_on(const Bone& bone, float height) {
  const float radius = rod_radius(bone.role);
  Flesh rod{kDensity * kPi * square(radius) * bone.span.norm() / height, {}};
  if (!std::isnormal(bone.span.squaredNorm()) || bone.role == Role::kOther) return {};
  const Vec3 across = radius * height * bone.span.unitOrthogonal();
  const Vec3 beside = bone.span.normalized().cross(across);
  for (const float along : {0.0F, 0.5F, 1.0F}) {
    for (const Vec3& out : {across, beside, Vec3(-across), Vec3(-beside)})
      rod.points.emplace_back(along * bone.span + out);
  }
  return rod;
}

}  // namespace

std::vector<Flesh> weigh_flesh(const Character& character, const Body& body) {
  const std::vector<Sounding> soundings =
      sound(rest_surfaces(character, body), count(body.bones), kThinnest * body.height);
  const bool bare = std::ranges::all_of(soundings, [](const Sounding& one) { return one.points.empty(); });
  std::vector<Flesh> flesh(body.bones.size());
  for (int joint = 0; joint < count(flesh); ++joint) {
    if (bare) {
      flesh[joint] = rod_on(body.bones[joint], body.height);
      continue;
    }
    flesh[joint].mass = static_cast<float>(kDensity * soundings[joint].volume / std::pow(body.height, 3));
    for (const Vec3& point : soundings[joint].points) {
      flesh[joint].points.push_back(body.rest.turns[joint].conjugate() * (point - body.rest.points[joint]));
    }
  }
  return flesh;
}

std::vector<Vec3> thinned(const std::vector<Vec3>& points, int most) {
  if (count(points) <= most) return points;
  // Steps of the golden ratio cannot fall in with the rows of a grid, as even steps would.
  std::vector<Vec3> few(most);
  for (int i = 0; i < most; ++i) few[i] = points[static_cast<int>(std::fmod(i * std::numbers::phi, 1) * count(points))];
  return few;
}

Eigen::Matrix3f scaling_matrix(const Vec3& direction, float along, float across) {
  if (!std::isnormal(direction.squaredNorm())) return Eigen::Matrix3f::Identity();
  const Vec3 unit = direction.normalized();
  return across * Eigen::Matrix3f::Identity() + (along - across) * unit * unit.transpose();
}

Eigen::Matrix3f stretch_matrix(const Vec3& direction, float stretch) {
  return scaling_matrix(direction, stretch, 1 / std::sqrt(stretch));
}

Eigen::Matrix3f flesh_matrix(const Body& body, const Stance& stance, int joint) {
  return stance.turns[joint].toRotationMatrix() *
         stretch_matrix(body.bones[joint].span, stance.stretches.empty() ? 1 : stance.stretches[joint]);
}

}  // namespace pegbar::motion
