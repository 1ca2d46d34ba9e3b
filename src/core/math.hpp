#pragma once

#include <algorithm>
#include <array>
#include <numbers>

#include <Eigen/Core>
#include <Eigen/Geometry>

namespace pegbar {

using Vec2 = Eigen::Vector2f;
using Vec3 = Eigen::Vector3f;
using Vec4 = Eigen::Vector4f;
using Quat = Eigen::Quaternionf;
using Affine = Eigen::Affine3f;
using Box2 = Eigen::AlignedBox2f;
using Box3 = Eigen::AlignedBox3f;

/// Vertex indices, anticlockwise seen from outside.
using Triangle = std::array<int, 3>;

inline constexpr float kPi = std::numbers::pi_v<float>;

constexpr float radians(float degrees) {
  return degrees * kPi / 180;
}

constexpr float square(float value) {
  return value * value;
}

/// 0 at `from`, 1 at `to`, level at both and beyond. `from` may be the larger.
constexpr float smoothstep(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// A container's size as the int that our indices are.
template <class Container>
constexpr int count(const Container& container) {
  return static_cast<int>(container.size());
}

}  // namespace pegbar
