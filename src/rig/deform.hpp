#pragma once

#include <span>
#include <vector>

#include "rig/pose.hpp"

namespace pegbar::rig {

/// A mesh's vertices in the world.
struct Deformed {
  std::vector<Vec3> points;
  std::vector<Vec3> normals;  ///< Unit and outward; empty if the mesh has none.
  bool mirrored = false;      ///< Its joint turns it inside out, so its triangles now run clockwise.
};

/// Morphs one of the part's meshes, then skins it, or carries it on the part's joint if it has no influences.
/// `world` is what world_transforms gives for the pose that `state` comes from. `facing` moves the points after
/// they are morphed.
Deformed deform(const Character& character, const Part& part, const Mesh& mesh, const PartState& state,
                std::span<const Affine> world, const std::optional<Affine>& facing = {});

/// The joint that a vertex follows most; kNone for the world.
int chief_joint(const Character& character, const Part& part, const Mesh& mesh, int vertex);

}  // namespace pegbar::rig
