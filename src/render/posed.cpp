#include "render/posed.hpp"

#include "core/lists.hpp"
#include "rig/turning.hpp"

namespace pegbar::render {

namespace {

void lay_mask(const Character& character, const rig::Pose& pose, int mask, std::vector<Vec3> polygon,
              std::vector<std::shared_ptr<const std::vector<Vec3>>>& masks) {
  const auto shared = std::make_shared<const std::vector<Vec3>>(std::move(polygon));
  for (int part = 0; part < count(masks); ++part) {
    if (rig::is_masked(character, pose, part, mask)) masks[part] = shared;
  }
}

}  // namespace

Posed posed_meshes(const Character& character, const rig::Pose& pose) {
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<std::shared_ptr<const std::vector<Vec3>>> masks(character.parts.size());
  Posed posed;
  for (const bool masking : {true, false}) {
    for (int index = 0; index < count(character.parts); ++index) {
      const Part& part = character.parts[index];
      const rig::PartState& state = pose.parts[index];
      if (!state.visible || masking != (part.mask_end != kNone)) continue;
      for (const Mesh& mesh : part.alternates[state.shown].meshes) {
        if (mesh.surface.triangles.empty()) continue;
        rig::Deformed vertices = rig::deform(character, part, mesh, state, world);
        if (masking) {
          lay_mask(character, pose, index, std::move(vertices.points), masks);
        } else {
          posed.push_back({&mesh, index, state, std::move(vertices), masks[index]});
        }
      }
    }
  }
  std::ranges::stable_sort(posed, {}, [](const PosedMesh& mesh) { return mesh.state.order; });
  return posed;
}

Posed posed_meshes(const Character& character, const rig::Pose& pose, const Vec3& toward_camera) {
  if (!character.turning) return posed_meshes(character, pose);
  std::vector<Affine> world = rig::world_transforms(character, pose);
  Posed posed;
  const rig::Turned turned = rig::turn_toward(character, pose, world, toward_camera);
  for (Affine& joint : world) joint = turned.lean * joint;
  for (const rig::Showing& showing : turned.showings) {
    const Sweep& sweep = character.turning->sweeps[showing.sweep];
    rig::PartState state = pose.parts[sweep.part];
    state.morph_weights = showing.weights;
    state.tint.w() *= showing.opacity;
    rig::Deformed vertices =
        rig::deform(character, character.parts[sweep.part], sweep.mesh, state, world, showing.facing);
    const auto fade = [&](const Vec2& reach) {
      return (reach[showing.opacity < 1 ? 1 : 0] - showing.turned) / character.turning->fade;
    };
    posed.push_back({&sweep.mesh, sweep.part, std::move(state), std::move(vertices), {}, mapped(sweep.reaches, fade)});
  }
  return posed;
}

Box3 bounds(const Posed& posed) {
  Box3 box;
  for (const PosedMesh& mesh : posed) box.extend(bounds(mesh.vertices.points));
  return box;
}

Box3 bounds(std::span<const Vec3> points) {
  Box3 box;
  for (const Vec3& point : points) {
    if (std::isfinite(point.sum())) box.extend(point);
  }
  return box;
}

}  // namespace pegbar::render
