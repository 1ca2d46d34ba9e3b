#pragma once

#include <memory>
#include <vector>

#include "rig/deform.hpp"

namespace pegbar::render {

/// A mesh that a pose shows, in the world. Points into its character.
struct PosedMesh {
  const Mesh* mesh = nullptr;
  int part = 0;
  rig::PartState state;
  rig::Deformed vertices;
  std::shared_ptr<const std::vector<Vec3>> mask = {};  ///< The polygon that it shows within, if any.
  std::vector<float> fades = {};                       ///< As in raster::Card.
};

using Posed = std::vector<PosedMesh>;

/// The meshes of the visible parts' shown alternates, in rising order.
Posed posed_meshes(const Character& character, const rig::Pose& pose);

/// The same, or if the character changes with the angle, what a camera sees from that way.
Posed posed_meshes(const Character& character, const rig::Pose& pose, const Vec3& toward_camera);

/// Of the points that are finite.
Box3 bounds(const Posed& posed);
Box3 bounds(std::span<const Vec3> points);

}  // namespace pegbar::render
