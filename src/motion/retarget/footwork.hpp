#pragma once

#include "motion/retarget/match.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// What the end of one of the source's limbs does on the floor. Each list has an entry for every frame, and lengths
/// are in the target's unit.
struct Footwork {
  std::vector<float> planted;   ///< From 0 to 1: it stands still.
  std::vector<float> touching;  ///< From 0 to 1: it is on the floor, if only sliding.
  std::vector<float> near;      ///< From 0 to 1: it is low enough to say how high the body is.
  std::vector<float> rise;      ///< Of its end joint, over where that is when it stands flat.
  std::vector<float> pivot;     ///< The place that moves least, from 0 at the end joint to 1 at the toes.
  std::vector<Vec3> slide;      ///< How far that place has gone since the frame before, where this is meant.
  float length = 0;             ///< From its end joint to its toes, over the ground, as a share of the source's height.
  Quat level = Quat::Identity();  ///< Its end joint's turn is off by this when it stands flat.
};

/// The y of the floor under the take on each frame, since the floors of captures tilt and drift.
std::vector<float> floor_under(const Body& body, const Take& take);

/// `scale` is the target's length for one of the source's.
Footwork read_footwork(const Body& source, const Limb& limb, const Take& take, const std::vector<float>& floor,
                       float scale);

/// From 1 where the shin of a leg that has an ankle stands upright, to 0 where it lies level.
float shin_rise(const Limb& leg, const Stance& stance);

/// How far over the ground the place that a pivot stands for has gone since the frame before.
Vec3 step_of(const Body& body, const Limb& limb, const Take& take, int frame, float pivot);

/// A limb of the target, and what it should do.
struct LimbPlan {
  Limb limb;
  Footwork work;
};

/// Turns a foot, which has the source's turns, so that it tilts only as far as its ankle's rise leaves room for.
void level_foot(const Body& body, const LimbPlan& foot, Take& take);

/// Moves the hips and bends the limbs so that the feet do their footwork, and nothing sinks into the ground.
void plant(const Body& body, const std::vector<LimbPlan>& feet, const std::vector<LimbPlan>& hands, Take& take);

}  // namespace pegbar::motion
