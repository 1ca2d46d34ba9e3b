#include "rig/deform.hpp"

#include <cmath>

namespace pegbar::rig {
namespace {

void add_offsets(const std::vector<Vec3>& offsets, float weight, std::vector<Vec3>& values) {
  if (weight == 0 || offsets.size() != values.size()) return;
  for (int i = 0; i < count(values); ++i) values[i] += weight * offsets[i];
}

/// By the cofactors, which unlike the inverse exist when a joint is squashed flat.
Vec3 carry_normal(const Eigen::Matrix4f& matrix, const Vec3& normal) {
  const Vec4 across_x = matrix.col(1).cross3(matrix.col(2));
  const Vec4 carried = normal.x() * across_x + normal.y() * matrix.col(2).cross3(matrix.col(0)) +
                       normal.z() * matrix.col(0).cross3(matrix.col(1));
  const float length = carried.norm();
  if (!std::isnormal(length)) return Vec3::UnitZ();
  return (carried / (across_x.dot(matrix.col(0)) < 0 ? -length : length)).head<3>();
}

void carry_vertex(const Eigen::Matrix4f& matrix, int vertex, Deformed& mesh) {
  Vec3& point = mesh.points[vertex];
  const Vec4 carried =
      point.x() * matrix.col(0) + point.y() * matrix.col(1) + point.z() * matrix.col(2) + matrix.col(3);
  point = carried.head<3>();
  if (!mesh.normals.empty()) mesh.normals[vertex] = carry_normal(matrix, mesh.normals[vertex]);
}

void apply_skin(const Skin& skin, const std::vector<Influences>& influences, std::span<const Affine> world,
                Deformed& mesh) {
  std::vector<Eigen::Matrix4f> palette(skin.joints.size());
  for (int i = 0; i < count(palette); ++i) palette[i] = (world[skin.joints[i]] * skin.inverse_binds[i]).matrix();
  for (int vertex = 0; vertex < count(influences); ++vertex) {
    const auto& [joints, weights] = influences[vertex];
    const Eigen::Matrix4f blend = weights[0] * palette[joints[0]] + weights[1] * palette[joints[1]] +
                                  weights[2] * palette[joints[2]] + weights[3] * palette[joints[3]];
    carry_vertex(blend, vertex, mesh);
  }
}

}  // namespace

int chief_joint(const Character& character, const Part& part, const Mesh& mesh, int vertex) {
  if (part.skin == kNone || mesh.influences.empty()) return part.joint;
  const auto& [joints, weights] = mesh.influences[vertex];
  return character.skins[part.skin].joints[joints[std::ranges::max_element(weights) - weights.begin()]];
}

Deformed deform(const Character& character, const Part& part, const Mesh& mesh, const PartState& state,
                std::span<const Affine> world, const std::optional<Affine>& facing) {
  Deformed result{.points = mesh.surface.points, .normals = mesh.normals};
  for (int i = 0; i < std::min(count(mesh.morphs), count(state.morph_weights)); ++i) {
    add_offsets(mesh.morphs[i].position_offsets, state.morph_weights[i], result.points);
    add_offsets(mesh.morphs[i].normal_offsets, state.morph_weights[i], result.normals);
  }
  for (int vertex = 0; facing && vertex < count(result.points); ++vertex)
    carry_vertex(facing->matrix(), vertex, result);
  if (part.skin != kNone && !mesh.influences.empty()) {
    apply_skin(character.skins[part.skin], mesh.influences, world, result);
    return result;
  }
  const Affine carrier = part.joint == kNone ? Affine::Identity() : world[part.joint];
  result.mirrored = carrier.linear().determinant() < 0;
  for (int vertex = 0; vertex < count(result.points); ++vertex) carry_vertex(carrier.matrix(), vertex, result);
  return result;
}

}  // namespace pegbar::rig
