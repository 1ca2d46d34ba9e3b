#include "builders/build_character.hpp"

#include "builders/rigging/stand.hpp"
#include "builders/rigging/weights.hpp"
#include "builders/shape/shape_parts.hpp"
#include "builders/texture/bake.hpp"
#include "builders/texture/ink.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

enum MaterialIndex { kPaint, kDecals };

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

  Character character = bare_character(figure, skeleton, stand, ink);
  character.textures.push_back({.image = atlas.image});
  character.materials.push_back({.name = "paint", .texture = 0, .unlit = true});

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
