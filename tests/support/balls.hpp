#pragma once

#include "model/character.hpp"

namespace pegbar::testing {

/// A closed sphere with a texture's seam: the vertices down one side, and at the poles, are repeated.
Mesh ball(const Vec3& centre, float radius);

/// Adds a part of one unlit colour, given as linear. It is blended if its alpha is under 1.
Part& add_part(Character& character, Mesh mesh, const Vec4& colour);

/// A red ball on a joint, with a clip named "roll" that takes it from x = 0 to x = 3 in half a second.
Character rolling_ball();

}  // namespace pegbar::testing
