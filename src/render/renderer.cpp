#include "render/renderer.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "image/srgb.hpp"
#include "render/adjacency.hpp"

namespace pegbar::render {
namespace {

/// The line of a model that has no ink of its own: a share of its size, in a soft near-black.
constexpr float kDefaultInkWidth = 0.003F;
constexpr std::array<float, 3> kDefaultInkColour{0.13F, 0.11F, 0.15F};

/// Draw order brings a part forward by at most this share of the character's size: more than rounding moves it, and
/// less than the height at which an eye floats over a face.
constexpr float kOrderLift = 0.0003F;

bool cuts_paint(const Mesh& mesh, std::span<const Triangle> neighbours, const Image& texture) {
  const auto texel = [&](int vertex) {
    const Vec2 uv = mesh.uvs[vertex].cwiseMax(0).cwiseMin(1);
    return cv::Point(cvRound(uv.x() * (texture.cols - 1.0)), cvRound(uv.y() * (texture.rows - 1.0)));
  };
  for (int side = 0; side < 3 * count(neighbours); ++side) {
    if (neighbours[side / 3][side % 3] != kNone) continue;
    const Triangle& corners = mesh.surface.triangles[side / 3];
    cv::LineIterator line(texture, texel(corners[side % 3]), texel(corners[(side + 1) % 3]));
    for (int i = 0; i < line.count; ++i, ++line) {
      if ((*line)[3] > 0) return true;
    }
  }
  return false;
}

/// From a polygon in homogeneous pixels.
Mask stencil_of(const std::vector<Vec3>& polygon, cv::Size canvas) {
  constexpr int kFractionBits = 4;
  const std::vector<cv::Point> corners = mapped(polygon, [](const Vec3& corner) {
    const Vec2 at = (corner.hnormalized().array() - 0.5F).max(-1e6F).min(1e6F) * (1 << kFractionBits);
    return cv::Point(cvRound(at.x()), cvRound(at.y()));
  });
  Mask stencil(canvas, 0);
  cv::fillPoly(stencil, std::vector(1, corners), 255, cv::LINE_AA, kFractionBits);
  return stencil;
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
  if (!character.turning) return;
  for (const Sweep& sweep : character.turning->sweeps) meshes_.emplace(&sweep.mesh, prepare_mesh(sweep.mesh));
}

std::vector<raster::Card> Renderer::cards(const Posed& posed, const Eigen::Matrix4f& projection,
                                          cv::Size canvas) const {
  const Eigen::Matrix<float, 3, 4> flattened = projection({0, 1, 3}, Eigen::all);
  const auto project = [&](const Vec3& point) -> Vec3 { return flattened * point.homogeneous(); };
  std::map<const void*, Mask> stencils;
  std::vector<raster::Card> cards;
  for (const PosedMesh& mesh : posed) {
    const PreparedMesh& prepared = meshes_.at(mesh.mesh);
    if (prepared.texture == nullptr) continue;
    Mask& stencil = stencils[mesh.mask.get()];
    if (mesh.mask && stencil.empty()) stencil = stencil_of(mapped(*mesh.mask, project), canvas);
    cards.push_back({mapped(mesh.vertices.points, project), mesh.mesh->surface.triangles,
                     prepared.hard_edged ? std::span<const Triangle>(prepared.neighbours) : std::span<const Triangle>(),
                     mesh.mesh->uvs, prepared.texture,
                     image::to_srgb(prepared.material.colour.cwiseProduct(mesh.state.tint)), mesh.state.blend, stencil,
                     mesh.fades, character_.turning.has_value()});
  }
  return cards;
}

void Renderer::draw(const Posed& posed, const Viewpoint& view, Image& canvas) const {
  if (character_.puppet || character_.turning) {
    const bool is_clear = !image::is_opaque(canvas);
    if (is_clear) cv::cvtColor(canvas, canvas, cv::COLOR_RGBA2mRGBA);
    raster::draw_cards(cards(posed, view.projection, canvas.size()), canvas);
    if (is_clear) cv::cvtColor(canvas, canvas, cv::COLOR_mRGBA2RGBA);
    return;
  }
  Solid shape = solid(posed);
  raster::Scene scene{.projection = view.projection,

                      .outlines = {outline_for(view)},
                      .key_light = view.rotation.transpose() * key_light()};
  for (raster::Batch& batch : shape.batches) {
    scene.batches.push_back(&batch);
    batch.lift *= view.pixels_per_metre;
    batch.mirrored = batch.mirrored != (view.rotation.determinant() < 0);
  }
  raster::draw(scene, canvas);
}

Renderer::Solid Renderer::solid(const Posed& posed) const {
  Solid shape;
  const std::vector<float> ranks = ranks_of(posed);
  shape.batches.reserve(posed.size());
  for (int i = 0; i < count(posed); ++i)
    shape.batches.emplace_back(batch_for(posed[i], shape.normals)).lift = ranks[i] * kOrderLift * size_;
  return shape;
}

Ink Renderer::ink() const {
  return character_.ink.value_or(Ink{Vec3(kDefaultInkColour.data()), kDefaultInkWidth * size_});
}

const Renderer::PreparedTexture& Renderer::prepare_texture(const Material& material) {
  using raster::TextureAlpha;
  const TextureAlpha alpha = material.alpha == AlphaMode::kOpaque ? TextureAlpha::kIgnore : TextureAlpha::kKeep;
  const auto [entry, is_new] = textures_.try_emplace({material.texture, alpha});
  if (is_new) {
    const Texture& texture = character_.textures[material.texture];
    entry->second = {raster::make_mipmap(texture, alpha),
                     alpha == TextureAlpha::kIgnore || image::is_opaque(texture.image)};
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
    prepared.colours.push_back(image::to_srgb(colour));
    opaque = opaque && colour[3] >= 1;
  }
  if (opaque) material.alpha = AlphaMode::kOpaque;
  material.unlit = style_.shading ? style_.shading == Shading::kFlat : material.unlit;
  if (character_.turning) return prepared;
  prepared.neighbours = neighbours_across_sides(mesh.surface);
  prepared.hard_edged = character_.puppet && prepared.texture != nullptr &&
                        cuts_paint(mesh, prepared.neighbours, character_.textures[material.texture].image);
  const auto is_on_edge = [](const Triangle& neighbours) { return std::ranges::contains(neighbours, kNone); };
  prepared.closed = std::ranges::none_of(prepared.neighbours, is_on_edge);
  prepared.patch = character_.ink && material.alpha == AlphaMode::kBlend && prepared.closed;
  if (!material.unlit && mesh.normals.empty()) prepared.corners = smooth_corners(mesh.surface, prepared.neighbours);
  return prepared;
}

raster::Outline Renderer::outline_for(const Viewpoint& view) const {
  const Ink line = ink();
  const float own_width = line.width > 0 ? std::max(line.width * view.pixels_per_metre, kThinnestLine) : 0;
  return {std::min<float>(style_.outline.value_or(own_width), limits::kOutlinePixels), line.colour,
          size_ * view.pixels_per_metre};
}

raster::Batch Renderer::batch_for(const PosedMesh& posed, std::vector<std::vector<Vec3>>& normals) const {
  const PreparedMesh& prepared = meshes_.at(posed.mesh);
  const Material& material = prepared.material;
  raster::Batch batch;
  batch.points = posed.vertices.points;
  batch.box = bounds(batch.points);
  batch.closed = prepared.closed && material.alpha == AlphaMode::kOpaque;
  batch.triangles = posed.mesh->surface.triangles;
  batch.neighbours = prepared.neighbours;
  batch.mirrored = posed.vertices.mirrored;
  batch.double_sided = material.double_sided;
  batch.colour = image::to_srgb(material.colour.cwiseProduct(posed.state.tint));
  batch.colours = prepared.colours;
  batch.texture = prepared.texture;
  batch.uvs = posed.mesh->uvs;
  const bool see_through = posed.state.tint[3] < 1 || posed.state.blend != BlendMode::kNormal;
  batch.alpha = see_through ? AlphaMode::kBlend : material.alpha;
  batch.alpha_cutoff = material.alpha_cutoff;
  batch.patch = prepared.patch;
  batch.blend = posed.state.blend;
  if (material.unlit) return batch;
  const bool has_normals = !posed.vertices.normals.empty();
  batch.normal_corners = has_normals ? batch.triangles : prepared.corners;
  batch.normals = has_normals ? posed.vertices.normals : normals.emplace_back(corner_normals(posed, prepared.corners));
  return batch;
}

}  // namespace pegbar::render
