#pragma once

#include "motion/take.hpp"

namespace pegbar::motion {

/// Adds the take's stretches to its clip, as scale on leaf joints that take over their parents' flesh, so that nothing
/// inherits it. Leaves are added after the character's other joints, and only where it has none yet.
void add_stretch_tracks(Character& character, const Body& body, const Take& take, Clip& clip);

/// Likewise for the character's rest pose.
void stretch_rest_pose(Character& character, const Body& body, const Stance& stance);

bool is_stretch_leaf(const Joint& joint);

/// The leaf that holds a joint's stretch, or kNone.
int find_stretch_leaf(const Character& character, int joint);

}  // namespace pegbar::motion
