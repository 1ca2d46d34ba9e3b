#pragma once

#include "motion/body/body.hpp"

namespace pegbar::motion::sketch {

/// Raises or lowers the body until its lowest point is `clearance` above the ground.
void set_down(const Body& body, Stance& stance, float clearance = 0);

/// Whether the leg's end is about as low as it is at rest.
bool is_down(const Body& body, const Limb& leg, const Stance& stance);

/// Lays a foot flat, pointing the way that it did.
void level_foot(const Body& body, const Limb& leg, Stance& stance);

}  // namespace pegbar::motion::sketch
