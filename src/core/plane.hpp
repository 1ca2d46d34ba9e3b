#pragma once

#include <cmath>

#include "core/math.hpp"

/// Flat kinematics is in doubles, since its errors add up along chains and over the steps of its solvers.
namespace pegbar {

using Point2 = Eigen::Vector2d;
using Linear2 = Eigen::Matrix2d;
using Affine2 = Eigen::Affine2d;

inline constexpr double kFullTurn = 2 * std::numbers::pi;
inline constexpr double kDegree = kFullTurn / 360;

/// Anticlockwise, in radians, with y up.
inline Linear2 turn_by(double angle) {
  return Eigen::Rotation2Dd(angle).toRotationMatrix();
}

inline double angle_of(const Point2& direction) {
  return std::atan2(direction.y(), direction.x());
}

/// The same turn, the short way round.
inline double short_way(double angle) {
  return std::remainder(angle, kFullTurn);
}

/// Signed, and the short way round.
inline double angle_from(const Point2& from, const Point2& to) {
  return std::atan2(from.x() * to.y() - from.y() * to.x(), from.dot(to));
}

inline Affine2 affine_of(const Linear2& linear, const Point2& translation) {
  Affine2 map = Affine2::Identity();
  map.linear() = linear;
  map.translation() = translation;
  return map;
}

/// The same map of x and y in space, leaving z alone.
inline Affine in_space(const Affine2& map) {
  Affine spatial = Affine::Identity();
  spatial.linear().topLeftCorner<2, 2>() = map.linear().cast<float>();
  spatial.translation().head<2>() = map.translation().cast<float>();
  return spatial;
}

inline Vec3 in_space(const Point2& point) {
  return {static_cast<float>(point.x()), static_cast<float>(point.y()), 0};
}

inline Point2 on_plane(const Vec3& point) {
  return point.head<2>().cast<double>();
}

}  // namespace pegbar
