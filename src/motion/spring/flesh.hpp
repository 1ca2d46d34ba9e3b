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

/// The flesh's points with some of the hull's, which hold its tips and corners: about `most` in all.
std::vector<Vec3> outline_of(const Bone& bone, const Flesh& flesh, int most);

/// About `most` of the points, evenly through the list.
std::vector<Vec3> thinned(const std::vector<Vec3>& points, int most);

/// The least y of a bone's joint and hull.
float lowest_flesh(const Body& body, const Stance& stance, int joint);

/// The least y of the body, without what hangs loose from it or stays behind when the hips move.
float lowest_flesh(const Body& body, const Stance& stance);

/// Takes a vector from a joint, as in the neutral stance, to the world: stretched along the bone, then turned.
Eigen::Matrix3f flesh_matrix(const Body& body, const Stance& stance, int joint);

/// Makes lengths along `direction` that many times as long, and keeps volume.
Eigen::Matrix3f stretch_matrix(const Vec3& direction, float stretch);

}  // namespace pegbar::motion
