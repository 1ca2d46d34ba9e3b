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

inline constexpr float kStrainPerSpread = 1.5F;  // Laplace's distribution of that deviation has about this slope.

/// One for each joint.
std::vector<Habit> joint_habits(const Body& body);

/// Of two joints in a row, of which only the sum is seen.
Habit chained(const Habit& upper, const Habit& lower);

/// The weight of one frame's strain: a pose that is held for a while is still only one pose.
float frame_weight(float rate);

using Four = Eigen::Array4f;

/// The strain of four turns about one axis, each known only to the nearest step of a search.
inline Four strain(const Habit& habit, int axis, const Four& turns) {
  constexpr float kBlur = radians(3);
  constexpr float kGive = radians(9);  // The spread past the range.
  const Four off = turns - habit.range.usual[axis];
  const Four spreads = (off * (1 / (habit.above[axis] + kBlur))).max(off * (-1 / (habit.below[axis] + kBlur)));
  const Four past = (turns - habit.range.most[axis]).max(habit.range.least[axis] - turns).max(0.0F) * (1 / kGive);
  const Four inner = spreads.min(1.0F);
  return kStrainPerSpread * inner * (spreads - inner * 0.5F) + past.square() * 0.5F;
}

/// The strain about one axis near a turn, as `stiffness` × (turn − `rest`)² / 2.
struct Pull {
  float stiffness = 0;
  float rest = 0;
};

Pull pull_at(const Habit& habit, int axis, float turn);

}  // namespace pegbar::motion
