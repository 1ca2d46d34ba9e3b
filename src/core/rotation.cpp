#include "core/rotation.hpp"

#include <cmath>

namespace pegbar {

float angle_between(const Vec3& a, const Vec3& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b) + 0.0F);
}

Quat rotation_between(const Vec3& from, const Vec3& to) {
  const Vec3 a = from.normalized();
  const Vec3 b = to.normalized();
  const Vec3 axis = a.cross(b);
  if (axis.squaredNorm() < 1e-12F && a.dot(b) < 0) return rotation_by(kPi * a.unitOrthogonal());
  return rotation_by(angle_between(a, b) * axis.normalized());
}

Quat rotation_by(const Vec3& vector) {
  return Quat(Eigen::AngleAxisf(vector.norm(), vector.normalized()));
}

Vec3 rotation_vector(const Quat& rotation) {
  const float angle = 2 * std::atan2(rotation.vec().norm(), std::abs(rotation.w()));
  return std::copysign(angle, rotation.w()) * rotation.vec().normalized();
}

Quat rotation_of(const Eigen::Matrix3f& axes) {
  // Y first, since that is the way that bones point.
  Eigen::Matrix3f frame;
  frame.col(1) = axes.col(1).normalized();
  frame.col(0) = frame.col(1).cross(axes.col(2)).normalized();
  frame.col(2) = frame.col(0).cross(frame.col(1));
  return frame.col(2).squaredNorm() > 0.5F ? Quat(frame).normalized() : Quat::Identity();
}

float twist_angle(const Quat& rotation, const Vec3& axis) {
  return std::remainder(2 * std::atan2(rotation.vec().dot(axis), rotation.w()), 2 * kPi);
}

}  // namespace pegbar
