#pragma once

#include "core/math.hpp"

namespace pegbar {

/// From 0 to pi; 0 if either has no length.
float angle_between(const Vec3& a, const Vec3& b);

/// The least rotation that turns one direction to another; none if either has no length.
Quat rotation_between(const Vec3& from, const Vec3& to);

/// The rotation about a vector by its length in radians.
Quat rotation_by(const Vec3& vector);

/// The inverse of rotation_by, the short way round.
Vec3 rotation_vector(const Quat& rotation);

/// The rotation in a matrix that may also scale, shear or mirror; none if it is flat.
Quat rotation_of(const Eigen::Matrix3f& axes);

/// The angle of the part of a rotation that is about a unit axis.
float twist_angle(const Quat& rotation, const Vec3& axis);

}  // namespace pegbar
