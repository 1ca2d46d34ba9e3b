#include "rig/transform.hpp"

#include <cmath>

namespace pegbar::rig {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

// A float matrix cannot tell a direction that is shorter than this, relative to its longest axis, from noise.
constexpr double kFlat = 1e-7;

/// Right-handed unit axes that follow the columns in order, by Gram-Schmidt. Those that are flat take what is left.
Matrix3d axes_of(const Matrix3d& linear, double flat) {
  Matrix3d axes = Matrix3d::Zero();
  std::array<bool, 3> found{};
  for (int i = 0; i < 3; ++i) {
    const Vector3d own = linear.col(i) - axes * (axes.transpose() * linear.col(i));
    found[i] = own.norm() > flat;
    if (found[i]) axes.col(i) = own.normalized();
  }
  const auto first = static_cast<int>(std::ranges::find(found, true) - found.begin());
  if (first == 3) return Matrix3d::Identity();
  const int second = (first + 1) % 3;
  const int third = (first + 2) % 3;
  if (!found[second]) {
    axes.col(second) = found[third] ? axes.col(third).cross(axes.col(first)) : axes.col(first).unitOrthogonal();
  }
  if (!found[third]) axes.col(third) = axes.col(first).cross(axes.col(second));
  if (axes.determinant() < 0) axes.col(0) *= -1;
  return axes;
}

}  // namespace

Affine to_affine(const Transform& transform) {
  Eigen::Matrix3f shear = Eigen::Matrix3f::Identity();
  shear(0, 1) = transform.shear.x();
  shear(0, 2) = transform.shear.y();
  shear(1, 2) = transform.shear.z();
  Affine affine = Affine::Identity();
  affine.linear() = transform.rotation.toRotationMatrix() * shear * transform.scale.asDiagonal();
  affine.translation() = transform.translation;
  return affine;
}

Transform to_transform(const Affine& affine) {
  const Matrix3d linear = affine.linear().cast<double>();
  const double flat = kFlat * linear.colwise().norm().maxCoeff();
  const Matrix3d axes = axes_of(linear, flat);
  const Matrix3d upper = axes.transpose() * linear;
  const auto shear = [&](int row, int column) {
    return std::abs(upper(column, column)) > flat ? static_cast<float>(upper(row, column) / upper(column, column)) : 0;
  };
  return {.translation = affine.translation(),
          .rotation = Eigen::Quaterniond(axes).normalized().cast<float>(),
          .scale = upper.diagonal().cast<float>(),
          .shear = {shear(0, 1), shear(0, 2), shear(1, 2)}};
}

}  // namespace pegbar::rig
