#include "builders/build_character.hpp"

#include "builders/rigging/weights.hpp"
#include "builders/shape/shape_parts.hpp"
#include "builders/texture/bake.hpp"
#include "builders/texture/ink.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

enum MaterialIndex { kPaint, kDecals };

/// From the figure's space, in pixels, to the character's, in metres.
struct Stand {
  Vec3 origin;
  float metres_per_unit = 1;

  [[nodiscard]] Vec3 operator()(const Vec3& point) const { return metres_per_unit * (point - origin); }
};

/// The origin is on the ground under the trunk.
Stand stand_for(const Figure& figure, const std::vector<Surface>& surfaces, float height) {
  Box3 whole;
  for (const int part : figure.top_down()) whole.extend(geometry::bounds(surfaces[part]));
  const Vec3 trunk = geometry::bounds(surfaces[figure.top_down().front()]).center();
  return {{trunk.x(), whole.min().y(), trunk.z()}, height / whole.sizes().y()};
}

void add_skeleton(Character& character, const Skeleton& skeleton, const Stand& stand) {
  Skin& skin = character.skins.emplace_back();
  for (const Bone& bone : skeleton.bones) {
    Joint& joint = character.joints.emplace_back(Joint{bone.name, bone.parent, {}});
    joint.rest.translation =
        stand(bone.head) - (bone.parent == kNone ? Vec3::Zero() : stand(skeleton.bones[bone.parent].head));
    skin.joints.push_back(count(skin.joints));
    skin.inverse_binds.emplace_back(Eigen::Translation3f(-stand(bone.head)));
  }
}

Mesh mesh_of(const Surface& surface, const geometry::Unwrapped& charts, const cv::Size& atlas,
             const std::vector<Influences>& weights, const Stand& stand) {
  Mesh mesh;
  mesh.surface.triangles = charts.triangles;
  mesh.normals = geometry::shading_normals(surface, charts);
  for (int vertex = 0; vertex < count(charts.source); ++vertex) {
    const int source = charts.source[vertex];
    mesh.surface.points.push_back(stand(surface.points[source]));

    mesh.uvs.emplace_back(charts.texels[vertex].cwiseQuotient(Vec2(atlas.width, atlas.height)));
    mesh.influences.push_back(weights[source]);
  }
  return mesh;
}

std::vector<ArtView> art_views(const Figure& figure, const Stand& stand) {
  const auto framed = [&](std::string name, const Heading& heading, const FigureView& like) {
    return ArtView{std::move(name),
                   heading.yaw,
                   like.canvas.width,
                   like.canvas.height,
                   1 / (stand.metres_per_unit * like.placement.scale()),
                   like.placement.to_canvas(heading.project(stand.origin))};
  };
  std::vector<ArtView> views =
      mapped(figure.views, [&](const FigureView& view) { return framed(view.name, view.heading, view); });
  for (int k = 0; k < count(kStandardViews); ++k) {
    const std::string name(kStandardViews[k]);
    const Heading heading(45.0F * static_cast<float>(k));
    if (std::any_of(views.begin(), views.end(), [&](const ArtView& view) { return view.name == name; })) continue;
    const auto drawn = std::find_if(figure.views.begin(), figure.views.end(),
                                    [&](auto& view) { return view.heading.yaw == heading.yaw; });
    views.push_back(framed(name, heading, drawn != figure.views.end() ? *drawn : figure.views[figure.reference]));
  }
  return views;
}

}  // namespace

Character build_character(Figure& figure, const BuildOptions& options, const Progress& progress) {
  progress.report("shaping", 0.2);
  const std::vector<PartShape> shapes = shape_parts(figure, options);
  const std::vector<Surface> surfaces = posed_surfaces(figure, shapes);

  progress.report("painting", 0.6);
  const Ink ink = measure_ink(figure);
  const BakedAtlas atlas = bake(figure, shapes, surfaces, ink);

  progress.report("rigging", 0.8);

  const Stand stand = stand_for(figure, surfaces, options.height);
  const Skeleton skeleton = grow_skeleton(figure, surfaces, stand.origin);
  const std::vector<std::vector<Influences>> weights = skin_weights(figure, surfaces, skeleton);

  Character character;
  character.name = figure.name;
  character.ink = Ink{ink.colour, ink.width * stand.metres_per_unit};
  character.views = art_views(figure, stand);
  character.textures.push_back({.image = atlas.image});
  character.materials.push_back({.name = "paint", .texture = 0, .unlit = true});
  add_skeleton(character, skeleton, stand);
  for (int index = 0; index < count(shapes); ++index) {
    const FigurePart& source = figure.parts[index];
    if (surfaces[index].triangles.empty()) {
      figure.ignored.push_back({source.name, "it misses the part that it should lie on", true});
      continue;
    }
    Mesh mesh = mesh_of(surfaces[index], atlas.layout.surfaces[index], atlas.image.size(), weights[index], stand);
    mesh.material = source.form == Form::kDecal ? kDecals : kPaint;
    if (mesh.material == count(character.materials)) {
      character.materials.push_back({.name = "decals", .texture = 0, .alpha = AlphaMode::kBlend, .unlit = true});
    }
    if (source.swap_of != kNone) {
      const auto owner = std::find_if(character.parts.begin(), character.parts.end(),
                                      [&](const Part& part) { return part.name == source.name; });
      if (owner != character.parts.end()) owner->alternates.push_back({source.shown, {std::move(mesh)}});
      continue;
    }
    Part& part = character.parts.emplace_back();
    part.name = source.name;
    part.skin = 0;
    const PartDrawing& chief = chief_drawing(figure, source);
    part.order = chief.order;
    // A decal's texture has its own alpha. Paint that is nearly solid was meant to be.
    if (source.form != Form::kDecal && chief.opacity < 0.9F) part.tint[3] = chief.opacity;
    part.alternates.push_back({source.shown, {std::move(mesh)}});
  }
  return character;
}

}  // namespace pegbar::builders
