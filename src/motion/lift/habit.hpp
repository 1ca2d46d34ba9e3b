#pragma once

#include <vector>

#include "motion/body/ranges.hpp"

namespace pegbar::motion {

/// How a joint tends to turn from the one above it, on each axis of the rotation vector. Its "strain" is the negative
/// log of how likely a turn is: quadratic within a spread of the usual turn, linear beyond, and steep past the range.
struct Habit {
  Range range;
  Vec3 below = Vec3::Zero();  ///< The spread on either side of the usual turn, in radians.
  Vec3 above = Vec3::Zero();
};

/// One for each joint.
std::vector<Habit> joint_habits(const Body& body);

/// Of two joints in a row, of which only the sum is seen.
Habit chained(const Habit& upper, const Habit& lower);

/// The weight of one frame's strain: a pose that is held for a while is still only one pose.
float frame_weight(float rate);

/// Adds the strain of each of `size` turns about one axis, which are known only to the nearest step of a search.
void add_strains(const Habit& habit, int axis, const float* turns, int size, float* strains);

/// The strain about one axis near a turn, as `stiffness` × (turn − `rest`)² / 2.
struct Pull {
  float stiffness = 0;
  float rest = 0;
};

Pull pull_at(const Habit& habit, int axis, float turn);

}  // namespace pegbar::motion
