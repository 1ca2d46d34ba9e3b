#pragma once

#include <vector>

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// What of the character mostly follows one bone.
struct Flesh {
  float mass = 0;            ///< Kilograms, if the character were a metre tall and as dense as water.
  std::vector<Vec3> points;  ///< Spread over its surface; from the joint, as in the neutral stance.
};

/// One for each bone. Space that several parts fill counts once, and a mesh need not be closed. A skeleton with no mesh
/// gets a round rod on each bone. The body must have a height.
std::vector<Flesh> weigh_flesh(const Character& character, const Body& body);

/// About `most` of the points, evenly through the list.
std::vector<Vec3> thinned(const std::vector<Vec3>& points, int most);

/// Takes a vector from a joint, as in the neutral stance, to the world: stretched along the bone, then turned.
Eigen::Matrix3f flesh_matrix(const Body& body, const Stance& stance, int joint);

/// Scales along a direction and across it, or does nothing if the direction has no length.
Eigen::Matrix3f scaling_matrix(const Vec3& direction, float along, float across);

/// Makes lengths along `direction` that many times as long, and keeps volume.
Eigen::Matrix3f stretch_matrix(const Vec3& direction, float stretch);

}  // namespace pegbar::motion
