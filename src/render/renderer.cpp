#include "render/renderer.hpp"

#include <cmath>

#include "core/limits.hpp"
#include "render/adjacency.hpp"

namespace pegbar::render {
namespace {

/// The line of a model that has no ink of its own: a share of its size, in a soft near-black.
constexpr float kDefaultInkWidth = 0.003F;
constexpr std::array<float, 3> kDefaultInkColour{0.13F, 0.11F, 0.15F};

/// A line under this many pixels wide breaks up.
constexpr float kThinnestLine = 1;

/// Draw order brings a part forward by at most this share of the character's size: more than rounding moves it, and
/// less than the height at which an eye floats over a face.
constexpr float kOrderLift = 0.0003F;

/// Toward the light, in the camera's axes: high and to the viewer's left.
Vec3 key_light() {
  return Vec3(-0.47F, 0.5F, 0.72F).normalized();
}

Vec4 to_srgb(const Vec4& linear) {
  Vec4 colour = linear.cwiseMax(0).cwiseMin(1);
  for (float& value : colour.head<3>()) {
    value = value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
  }
  return colour;
}

bool is_opaque(const Image& image) {
  Mask solid;
  cv::inRange(image, cv::Scalar(0, 0, 0, 255), cv::Scalar::all(255), solid);
  return cv::countNonZero(solid) == image.size().area();
}

/// For a mesh that has none: one for each number in `corners`, weighted by the angles that meet there.
std::vector<Vec3> corner_normals(const PosedMesh& posed, std::span<const Triangle> corners) {
  const std::vector<Vec3>& points = posed.vertices.points;
  std::vector<Vec3> normals(3 * corners.size(), Vec3::Zero());
  for (int triangle = 0; triangle < count(corners); ++triangle) {
    const Triangle& vertices = posed.mesh->surface.triangles[triangle];
    for (int i = 0; i < 3; ++i) {
      const Vec3 next = (points[vertices[(i + 1) % 3]] - points[vertices[i]]).normalized();
      const Vec3 last = (points[vertices[(i + 2) % 3]] - points[vertices[i]]).normalized();
      // The chord of the angle serves as well as the angle.
      normals[corners[triangle][i]] += next.cross(last).normalized() * (next - last).norm();
    }
  }
  for (Vec3& normal : normals) normal = (posed.vertices.mirrored ? -normal : normal).normalized();
  return normals;
}

void add_light(const PosedMesh& posed, std::span<const Triangle> corners, const Vec3& light, raster::Batch& batch) {
  const bool has_normals = !posed.vertices.normals.empty();
  batch.light_corners = has_normals ? batch.triangles : corners;
  for (const Vec3& normal : has_normals ? posed.vertices.normals : corner_normals(posed, corners)) {
    batch.light.push_back(normal.dot(light));
  }
}

/// For each mesh, its order's place among those in use, from 0 up to but not reaching 1.
std::vector<float> ranks_of(const Posed& posed) {
  std::vector<float> ranks(posed.size());
  for (int i = 1; i < count(posed); ++i) {
    ranks[i] = ranks[i - 1] + (posed[i].state.order > posed[i - 1].state.order ? 1.0F : 0.0F);
  }
  const float orders = ranks.empty() ? 1 : ranks.back() + 1;
  for (float& rank : ranks) rank /= orders;
  return ranks;
}

}  // namespace

Renderer::Renderer(const Character& character, float size, const Style& style)
    : character_(character), size_(size), style_(style) {
  for (const Part& part : character.parts) {
    for (const Alternate& alternate : part.alternates) {
      for (const Mesh& mesh : alternate.meshes) meshes_.emplace(&mesh, prepare_mesh(mesh));
    }
  }
}

void Renderer::draw(const Posed& posed, const Camera& camera, Image& canvas) const {
  raster::Scene scene{{}, outline_for(camera)};
  const std::vector<float> ranks = ranks_of(posed);
  for (int i = 0; i < count(posed); ++i) {
    scene.batches.push_back(batch_for(posed[i], camera, ranks[i] * kOrderLift * scene.outline.subject_size));
  }
  raster::draw(scene, canvas);
}

const Renderer::PreparedTexture& Renderer::prepare_texture(const Material& material) {
  using raster::TextureAlpha;
  const TextureAlpha alpha = material.alpha == AlphaMode::kOpaque ? TextureAlpha::kIgnore : TextureAlpha::kKeep;
  const auto [entry, is_new] = textures_.try_emplace({material.texture, alpha});
  if (is_new) {
    const Texture& texture = character_.textures[material.texture];
    entry->second = {raster::make_mipmap(texture, alpha), alpha == TextureAlpha::kIgnore || is_opaque(texture.image)};
  }
  return entry->second;
}

Renderer::PreparedMesh Renderer::prepare_mesh(const Mesh& mesh) {
  PreparedMesh prepared;
  Material& material = prepared.material;
  if (mesh.material != kNone) material = character_.materials[mesh.material];
  const bool ignores_alpha = material.alpha == AlphaMode::kOpaque;
  if (ignores_alpha) material.colour[3] = 1;
  bool opaque = material.colour[3] >= 1;
  if (material.texture != kNone && !mesh.uvs.empty()) {
    const PreparedTexture& texture = prepare_texture(material);
    prepared.texture = &texture.mipmap;
    opaque = opaque && texture.opaque;
  }
  for (Vec4 colour : mesh.colours) {
    if (ignores_alpha) colour[3] = 1;
    prepared.colours.push_back(to_srgb(colour));
    opaque = opaque && colour[3] >= 1;
  }
  if (opaque) material.alpha = AlphaMode::kOpaque;
  material.unlit = style_.shading ? style_.shading == Shading::kFlat : material.unlit;
  prepared.neighbours = neighbours_across_sides(mesh.surface);
  const auto is_on_edge = [](const Triangle& neighbours) { return std::ranges::contains(neighbours, kNone); };
  prepared.patch =
      character_.ink && material.alpha == AlphaMode::kBlend && std::ranges::none_of(prepared.neighbours, is_on_edge);
  if (!material.unlit && mesh.normals.empty()) prepared.corners = smooth_corners(mesh.surface, prepared.neighbours);
  return prepared;
}

raster::Outline Renderer::outline_for(const Camera& camera) const {
  const Ink ink = character_.ink.value_or(Ink{Vec3(kDefaultInkColour.data()), kDefaultInkWidth * size_});
  const float own_width = ink.width > 0 ? std::max(ink.width * camera.pixels_per_metre, kThinnestLine) : 0;
  return {std::min<float>(style_.outline.value_or(own_width), limits::kOutlinePixels), ink.colour,
          size_ * camera.pixels_per_metre};
}

raster::Batch Renderer::batch_for(const PosedMesh& posed, const Camera& camera, float lift) const {
  const PreparedMesh& prepared = meshes_.at(posed.mesh);
  const Material& material = prepared.material;
  raster::Batch batch;
  Eigen::Matrix4f projection = camera.projection();
  projection.row(2) += lift * projection.row(3);
  batch.points.reserve(posed.vertices.points.size());
  for (const Vec3& point : posed.vertices.points) batch.points.emplace_back(projection * point.homogeneous());
  batch.triangles = posed.mesh->surface.triangles;
  batch.neighbours = prepared.neighbours;
  batch.mirrored = posed.vertices.mirrored;
  batch.double_sided = material.double_sided;
  batch.colour = to_srgb(material.colour.cwiseProduct(posed.state.tint));
  batch.colours = prepared.colours;
  batch.texture = prepared.texture;
  batch.uvs = posed.mesh->uvs;
  const bool see_through = posed.state.tint[3] < 1 || posed.state.blend != BlendMode::kNormal;
  batch.alpha = see_through ? AlphaMode::kBlend : material.alpha;
  batch.alpha_cutoff = material.alpha_cutoff;
  batch.patch = prepared.patch;
  batch.blend = posed.state.blend;
  if (!material.unlit) add_light(posed, prepared.corners, camera.rotation().transpose() * key_light(), batch);
  return batch;
}

}  // namespace pegbar::render
