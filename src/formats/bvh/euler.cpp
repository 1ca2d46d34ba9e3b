#include "formats/bvh/euler.hpp"

#include <cmath>

namespace pegbar::formats::bvh {
namespace {

using Eigen::Vector3d;

constexpr double kDegrees = 180 / std::numbers::pi;
// Where the middle angle's cosine is below this, the outer axes are one as far as floats can tell.
constexpr double kLocked = 1e-5;

Vector3d unwound(const Vector3d& angles, const Vector3d& near) {
  return angles + 360 * ((near - angles) / 360).array().rint().matrix();
}

}  // namespace

Vector3d euler_angles(const Eigen::Matrix3d& rotation, const std::array<int, 3>& axes, const Vector3d& previous) {
  const auto [i, j, k] = axes;
  const double hand = (i + 1) % 3 == j ? 1 : -1;
  const double cosine = std::sqrt(rotation(i, i) * rotation(i, i) + rotation(i, j) * rotation(i, j));
  const double middle = std::atan2(hand * rotation(i, k), cosine);
  const double inner = cosine < kLocked ? previous[2] / kDegrees : std::atan2(-hand * rotation(i, j), rotation(i, i));
  // Taken from what the inner turn leaves, so that it makes up for any error in that.
  const Vector3d middle_axis = std::cos(inner) * rotation.col(j) + hand * std::sin(inner) * rotation.col(i);
  const double outer = std::atan2(hand * middle_axis[k], middle_axis[j]);

  const Vector3d angles = Vector3d(outer, middle, inner) * kDegrees;
  const Vector3d one = unwound(angles, previous);
  const Vector3d other = unwound({angles[0] + 180, 180 - angles[1], angles[2] + 180}, previous);
  return (one - previous).squaredNorm() <= (other - previous).squaredNorm() ? one : other;
}

}  // namespace pegbar::formats::bvh
