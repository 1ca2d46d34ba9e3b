#pragma once

#include <vector>

#include "formats/bvh/hierarchy.hpp"

namespace pegbar::formats::bvh {

/// How a character's joints become nodes. BVH has no scale and no rest rotation: every node lies along the world's axes
/// until a frame turns it.
struct Plan {
  std::vector<Node> nodes;     ///< With the columns that they keep whether or not the motion needs them.
  std::vector<int> joints;     ///< The joint that each node follows; kNone for an End Site that was made up.
  std::vector<Quat> unturned;  ///< Each node's joint's rotation in the world when all angles are zero.
};

float longest_bone(const std::vector<Node>& nodes);

/// How many steps in a unit give the longest bone six digits, which hides the noise of floats.
double length_steps(const std::vector<Node>& nodes);

/// The skeleton as it stands at rest. Throws InputError if there is none, or past the limit on joints.
Plan plan_afresh(const Character& character);

/// The nodes that the character was read from. Joints that have been added since are left out.
Plan plan_as_read(std::vector<Node> nodes);

}  // namespace pegbar::formats::bvh
