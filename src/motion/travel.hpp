#pragma once

#include "motion/take.hpp"

namespace pegbar::motion {

/// How far the hips go over the ground from the first frame to the last.
Vec3 travel_of(const Body& body, const Take& take);

/// Moves the body further by this much in all, at an even speed.
void add_travel(const Body& body, Take& take, const Vec3& travel);

/// Turns the body and its path about the world's vertical axis.
void turn_take(const Body& body, Take& take, const Quat& yaw);

/// Moves the path over the ground so that it starts where the body stands at rest.
void move_to_start(const Body& body, Take& take);

/// Gives a take that is performed in place the travel that its feet imply. Returns whether it was in place.
bool step_off_treadmill(const Body& body, Take& take);

/// Turns the take so that on the whole it faces the way that the body does at rest, from where that stands.
void face_forward(const Body& body, Take& take);

/// Takes the travel out, and leaves the hips their sway.
void keep_in_place(const Body& body, Take& take);

/// Has the root joint, if there is one, go along the ground under the hips, where game engines read root motion.
void carry_root(const Body& body, Take& take);

}  // namespace pegbar::motion
