#pragma once

#include <vector>

#include "motion/take.hpp"

namespace pegbar::motion {

inline Vec3 on_ground(const Vec3& point) {
  return {point.x(), 0, point.z()};
}

/// The joint at the end of a limb and those beyond it, or its last bone if no joint is at its end.
std::vector<int> extremity(const Body& body, const Limb& limb);

/// The wrist or the ankle, or else the far end of the limb's last bone.
Vec3 end_point(const Body& body, const Limb& limb, const Stance& stance);

/// The tip of the toes or fingers.
Vec3 far_point(const Body& body, const Limb& limb, const Stance& stance);

/// The least y of any of these joints with their flesh.
float lowest_point(const Body& body, const Stance& stance, const std::vector<int>& joints);

/// The y of the floor that the take was performed on: the one that its feet show, or else the body's own ground.
float floor_level(const Body& body, const Take& take);

/// How far a take that is performed in place would travel in a second. Zero for one whose feet stand still.
Vec3 treadmill_speed(const Body& body, const Take& take, float ground);

/// For each frame, how firmly a limb's end stands on the ground at y = `ground`: 1 when planted, easing to 0 in the
/// air. A foot that slides back under a walk in place counts as planted.
std::vector<float> footing(const Body& body, const Limb& limb, const Take& take, float ground);

/// For each frame, how still a limb's end is near a floor that has its own y for each frame and is no treadmill.
std::vector<float> stillness(const Body& body, const Limb& limb, const Take& take, const std::vector<float>& floor);

/// Bends a limb in its own plane so that its end comes as near to `goal` as it can. The end keeps its turn. The bones
/// keep the lengths that they have in the stance.
void reach(const Body& body, const Limb& limb, const Vec3& goal, Stance& stance);

}  // namespace pegbar::motion
