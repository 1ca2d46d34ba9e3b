#include <numeric>

#include "formats/gltf/materials.hpp"
#include "formats/gltf/meshes.hpp"

namespace pegbar::formats::gltf {
namespace {

using Attributes = std::map<std::string, int>;

/// Reads the lists of a primitive, which must all be as long as its positions.
class PrimitiveReader {
 public:
  PrimitiveReader(const tinygltf::Model& model, AccessorReader& accessors, const tinygltf::Primitive& primitive)
      : model_(model),
        accessors_(accessors),
        primitive_(primitive),
        vertices_(item(model.accessors, primitive.attributes.at("POSITION"), "accessor").count) {}

  /// Empty if the attribute is not there.
  template <int Width>
  std::vector<Eigen::Matrix<float, Width, 1>> list(const Attributes& attributes, const std::string& name) {
    if (!attributes.contains(name)) return {};
    auto values = accessors_.vectors<Width>(attributes.at(name));
    if (values.size() != vertices_)
      refuse("a mesh has {} values of {} for {} vertices", values.size(), name, vertices_);
    return values;
  }

  std::vector<Triangle> triangles() {
    const std::vector<int> corner = corners();
    std::vector<Triangle> result;
    for (int i = 0; i + 2 < count(corner); i += primitive_.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      Triangle triangle = {corner[i], corner[i + 1], corner[i + 2]};
      if (primitive_.mode == TINYGLTF_MODE_TRIANGLE_FAN) triangle[0] = corner[0];
      if (primitive_.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(triangle[1], triangle[2]);
      result.push_back(triangle);
    }
    return result;
  }

  std::vector<Vec2> uvs() {
    const int material = primitive_.material;
    const UvMapping mapping =
        material == kNone ? UvMapping() : uv_mapping(item(model_.materials, material, "material"));
    std::vector<Vec2> values = list<2>(primitive_.attributes, fmt::format("TEXCOORD_{}", mapping.set));
    for (Vec2& uv : values) {
      uv = mapping.transform * uv;
      if (!uv.allFinite()) refuse("a texture's transform gives a number that is not finite");
    }
    return values;
  }

  std::vector<Vec4> colours() {
    const Attributes& attributes = primitive_.attributes;
    if (!attributes.contains("COLOR_0")) return {};
    if (item(model_.accessors, attributes.at("COLOR_0"), "accessor").type != TINYGLTF_TYPE_VEC3) {
      return list<4>(attributes, "COLOR_0");
    }
    std::vector<Vec4> opaque;
    for (const Vec3& colour : list<3>(attributes, "COLOR_0")) opaque.emplace_back(colour.homogeneous());
    return opaque;
  }

  /// The four heaviest of however many the file gives.
  std::vector<Influences> influences(int skin_size) {
    if (!primitive_.attributes.contains("JOINTS_0")) return {};
    std::vector<Influences> result(vertices_);
    for (int set = 0; primitive_.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
      const std::vector<Vec4> joints = list<4>(primitive_.attributes, fmt::format("JOINTS_{}", set));
      const std::vector<Vec4> weights = list<4>(primitive_.attributes, fmt::format("WEIGHTS_{}", set));
      if (weights.empty()) refuse("a mesh has JOINTS_{0} and no WEIGHTS_{0}", set);
      for (int vertex = 0; vertex < count(result); ++vertex) {
        for (int i = 0; i < 4; ++i) offer(joints[vertex][i], weights[vertex][i], skin_size, result[vertex]);
      }
    }
    for (Influences& vertex : result) {
      const double sum = std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0.0);
      for (float& weight : vertex.weights) weight = sum > 0 ? static_cast<float>(weight / sum) : 0;
      if (sum == 0) vertex.weights[0] = 1;
    }
    return result;
  }

  std::vector<Vec3> offsets(const Attributes& target, const std::string& name) {
    std::vector<Vec3> values = list<3>(target, name);
    const bool still = std::ranges::all_of(values, [](const Vec3& offset) { return offset == Vec3::Zero(); });
    return still ? std::vector<Vec3>() : values;
  }

 private:
  static void offer(float joint, float weight, int skin_size, Influences& kept) {
    auto* const lightest = std::ranges::min_element(kept.weights);
    if (weight <= *lightest) return;
    if (joint < 0 || joint >= static_cast<float>(skin_size)) {
      refuse("a vertex follows joint {} of a skin that has {}", joint, skin_size);
    }
    *lightest = weight;
    kept.joints[lightest - kept.weights.data()] = static_cast<std::uint16_t>(joint);
  }

  std::vector<int> corners() {
    std::vector<int> result;
    if (primitive_.indices == kNone) {
      result.resize(vertices_);
      std::iota(result.begin(), result.end(), 0);
      return result;
    }
    const Eigen::MatrixXd indices = accessors_.read(primitive_.indices, 1);
    for (const double index : indices.reshaped()) {
      if (index < 0 || index >= static_cast<double>(vertices_)) {
        refuse("a triangle uses vertex {} of a mesh that has {}", index, vertices_);
      }
      result.push_back(static_cast<int>(index));
    }
    return result;
  }

  const tinygltf::Model& model_;
  AccessorReader& accessors_;
  const tinygltf::Primitive& primitive_;
  std::size_t vertices_;
};

/// By the convention of Blender and three.js.
std::string target_name(const tinygltf::Mesh& mesh, int target) {
  if (!mesh.extras.Has("targetNames") || !mesh.extras.Get("targetNames").IsArray()) return "";
  return mesh.extras.Get("targetNames").Get(target).Get<std::string>();
}

Mesh read_mesh(PrimitiveReader reader, const tinygltf::Mesh& source, const tinygltf::Primitive& primitive,
               int skin_size) {
  Mesh mesh;
  mesh.surface.points = reader.list<3>(primitive.attributes, "POSITION");
  mesh.surface.triangles = reader.triangles();
  mesh.normals = reader.list<3>(primitive.attributes, "NORMAL");
  mesh.uvs = reader.uvs();
  mesh.colours = reader.colours();
  if (skin_size > 0) mesh.influences = reader.influences(skin_size);
  for (const Attributes& target : primitive.targets) {
    mesh.morphs.push_back({target_name(source, count(mesh.morphs)), reader.offsets(target, "POSITION"),
                           reader.offsets(target, "NORMAL")});
  }
  mesh.material = primitive.material;
  return mesh;
}

}  // namespace

std::vector<Mesh> read_meshes(const tinygltf::Model& model, AccessorReader& accessors, int index, int skin_size) {
  const tinygltf::Mesh& source = item(model.meshes, index, "mesh");
  std::vector<Mesh> meshes;
  for (const tinygltf::Primitive& primitive : source.primitives) {
    const bool filled = primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
    if (!filled || !primitive.attributes.contains("POSITION")) continue;
    meshes.push_back(read_mesh({model, accessors, primitive}, source, primitive, skin_size));
    if (meshes.back().morphs.size() != meshes[0].morphs.size()) {
      refuse("the primitives of mesh {} have differing numbers of morph targets", index);
    }
    if (meshes.back().influences.empty() != meshes[0].influences.empty()) {
      refuse("only some primitives of mesh {} are skinned", index);
    }
  }
  return meshes;
}

}  // namespace pegbar::formats::gltf
