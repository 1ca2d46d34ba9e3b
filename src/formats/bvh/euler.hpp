#pragma once

#include <array>

#include "core/math.hpp"

namespace pegbar::formats::bvh {

/// The degrees about three different axes, outermost first, that make a rotation. Of all the angles that do, these are
/// the nearest to `previous`, so a curve of them has no jumps. Eigen's own fold the first angle into half a turn.
Eigen::Vector3d euler_angles(const Eigen::Matrix3d& rotation, const std::array<int, 3>& axes,
                             const Eigen::Vector3d& previous);

}  // namespace pegbar::formats::bvh
