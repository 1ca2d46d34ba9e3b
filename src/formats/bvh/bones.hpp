#pragma once

#include <vector>

#include "model/character.hpp"

namespace pegbar::formats::bvh {

/// Whether any clip drives each joint in one of a range of a joint's channels.
std::vector<bool> keyed_joints(const Character& character, Channel first, Channel last);

/// The joints that make a character's skeleton, in order: not the nodes above it, nor those that only hold a mesh, a
/// camera or a light. A joint's parent is among them unless it is a root.
std::vector<int> bones_of(const Character& character);

}  // namespace pegbar::formats::bvh
