#include "render/posed.hpp"

namespace pegbar::render {

Posed posed_meshes(const Character& character, const rig::Pose& pose) {
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  Posed posed;
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    const rig::PartState& state = pose.parts[index];
    if (!state.visible) continue;
    for (const Mesh& mesh : part.alternates[state.shown].meshes) {
      if (!mesh.surface.triangles.empty())
        posed.push_back({&mesh, state, rig::deform(character, part, mesh, state, world)});
    }
  }
  std::ranges::stable_sort(posed, {}, [](const PosedMesh& mesh) { return mesh.state.order; });
  return posed;
}

Box3 bounds(const Posed& posed) {
  Box3 box;
  for (const PosedMesh& mesh : posed) {
    for (const Vec3& point : mesh.vertices.points) {
      if (std::isfinite(point.sum())) box.extend(point);
    }
  }
  return box;
}

}  // namespace pegbar::render
