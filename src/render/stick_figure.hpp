#pragma once

#include <vector>

#include "model/character.hpp"

namespace pegbar::render {

/// A rod with round ends, or a ball if they meet. Its points are in the world, with the character at rest.
struct Stick {
  int joint = 0;        ///< Carries it.
  int reaches = kNone;  ///< A child of that joint whose sliding the far end follows.
  Vec3 from = Vec3::Zero();
  Vec3 to = Vec3::Zero();
  float radius = 0;
  Vec3 colour = Vec3::Ones();  ///< Linear.
};

/// Gives a character a part for each stick, which follows all its clips.
void add_sticks(const std::vector<Stick>& sticks, Character& character);

}  // namespace pegbar::render
