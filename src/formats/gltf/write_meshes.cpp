#include <cmath>

#include "formats/gltf/extras.hpp"
#include "formats/gltf/meshes.hpp"

namespace pegbar::formats::gltf {
namespace {

// Whole numbers of this step add without rounding, in any order, so weights can sum to exactly 1.
constexpr float kWeightStep = 1.0F / (1 << 22);

template <int Width>
int add_attribute(tinygltf::Model& model, const std::vector<Eigen::Matrix<float, Width, 1>>& values) {
  static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC3 == 3 && TINYGLTF_TYPE_VEC4 == 4);
  return add_floats(model, {values[0].data(), values.size() * Width}, Width, TINYGLTF_TARGET_ARRAY_BUFFER);
}

std::vector<Vec3> unit_normals(std::vector<Vec3> normals) {
  for (Vec3& normal : normals) normal = std::isnormal(normal.squaredNorm()) ? normal.normalized() : Vec3::UnitZ();
  return normals;
}

/// As glTF wants them: no joint twice, joint 0 wherever the weight is 0, and a sum of 1.
Influences tidied(Influences vertex) {
  auto& [joints, weights] = vertex;
  for (int i = 0; i < 4; ++i) {
    for (int later = i + 1; later < 4; ++later) {
      if (joints[later] == joints[i]) weights[i] += std::exchange(weights[later], 0);
    }
    weights[i] = std::max(weights[i], 0.0F);
  }
  const auto sum = [&vertex] { return Vec4(vertex.weights.data()).sum(); };
  const float total = sum();
  for (float& weight : weights) weight = total == 0 ? 0 : std::round(weight / total / kWeightStep) * kWeightStep;
  *std::ranges::max_element(weights) += 1 - sum();
  for (int i = 0; i < 4; ++i) {
    if (weights[i] == 0) joints[i] = 0;
  }
  return vertex;
}

void add_influences(tinygltf::Model& model, const std::vector<Influences>& influences, tinygltf::Primitive& primitive) {
  std::vector<int> joints;
  std::vector<Vec4> weights;
  for (const Influences& given : influences) {
    const Influences vertex = tidied(given);
    joints.insert(joints.end(), vertex.joints.begin(), vertex.joints.end());
    weights.emplace_back(vertex.weights.data());
  }
  primitive.attributes["JOINTS_0"] = add_indices(model, joints, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER);
  primitive.attributes["WEIGHTS_0"] = add_attribute(model, weights);
}

void add_morph(tinygltf::Model& model, const Mesh& mesh, const MorphTarget& morph, tinygltf::Primitive& primitive) {
  std::vector<Vec3> offsets = morph.position_offsets;
  offsets.resize(mesh.surface.points.size(), Vec3::Zero());
  auto& target = primitive.targets.emplace_back();
  target["POSITION"] = add_offsets(model, offsets);
  if (!mesh.normals.empty() && !morph.normal_offsets.empty())
    target["NORMAL"] = add_offsets(model, morph.normal_offsets);
}

tinygltf::Primitive add_primitive(tinygltf::Model& model, const Mesh& mesh) {
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = mesh.material;
  std::vector<int> corners;
  for (const Triangle& triangle : mesh.surface.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  primitive.indices = add_indices(model, corners, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  primitive.attributes["POSITION"] = add_attribute(model, mesh.surface.points);
  if (!mesh.normals.empty()) primitive.attributes["NORMAL"] = add_attribute(model, unit_normals(mesh.normals));

  std::vector<Vec2> uvs = mesh.uvs;
  if (mesh.material != kNone && model.materials[mesh.material].pbrMetallicRoughness.baseColorTexture.index != kNone) {
    uvs.resize(mesh.surface.points.size(), Vec2::Zero());
  }
  if (!uvs.empty()) primitive.attributes["TEXCOORD_0"] = add_attribute(model, uvs);

  std::vector<Vec4> colours = mesh.colours;
  for (Vec4& colour : colours) colour = colour.cwiseMax(0).cwiseMin(1);
  if (!colours.empty()) primitive.attributes["COLOR_0"] = add_attribute(model, colours);

  if (!mesh.influences.empty()) add_influences(model, mesh.influences, primitive);
  for (const MorphTarget& morph : mesh.morphs) add_morph(model, mesh, morph, primitive);
  return primitive;
}

}  // namespace

int add_meshes(tinygltf::Model& model, const std::vector<Mesh>& meshes, const std::vector<float>& morph_weights) {
  tinygltf::Mesh added;
  for (const Mesh& mesh : meshes) added.primitives.push_back(add_primitive(model, mesh));
  added.weights = to_numbers(morph_weights);
  tinygltf::Value::Array names;
  for (const MorphTarget& morph : meshes[0].morphs) {
    // Blender cannot import a target whose name is empty.
    names.emplace_back(morph.name.empty() ? fmt::format("morph {}", names.size() + 1) : valid_utf8(morph.name));
  }
  if (!names.empty()) added.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
  return add(model.meshes, std::move(added));
}

}  // namespace pegbar::formats::gltf
