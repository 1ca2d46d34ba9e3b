#pragma once

#include "motion/lift/footfalls.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {

/// Makes a take of a figure's turns, for `body`, which has the figure's proportions at `unit` times its size. The
/// joints that nothing showed are posed, the feet are set on the ground, and the planted ones give the path in depth.
/// `camera` turns the camera's space to the world's.
Take stage(const Figure& figure, const Footfalls& footfalls, const Turns& turns, const Body& body, float unit,
           const Quat& camera);

}  // namespace pegbar::motion
