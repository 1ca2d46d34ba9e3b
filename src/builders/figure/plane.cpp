#include "builders/figure/plane.hpp"

#include <Eigen/LU>

namespace pegbar::builders {
namespace {

float remapped(float height, const std::vector<float>& from, const std::vector<float>& to) {
  if (from.empty()) return height;
  const auto above = static_cast<std::size_t>(std::upper_bound(from.begin(), from.end(), height) - from.begin());
  if (above == 0) return height + to.front() - from.front();
  if (above == from.size()) return height + to.back() - from.back();
  return to[above - 1] + (height - from[above - 1]) * (to[above] - to[above - 1]) / (from[above] - from[above - 1]);
}

}  // namespace

Heading::Heading(float degrees)
    : yaw(degrees),
      right(std::cos(radians(degrees)), 0, -std::sin(radians(degrees))),
      toward(-right.z(), 0, right.x()) {}

Vec3 triangulated(const std::vector<Sighting>& sightings, const Vec3& guess) {
  constexpr float kTrustInGuess = 1e-4F;  // Of the mean weight: enough to settle only what no view does.
  Eigen::Matrix3f normal = Eigen::Matrix3f::Zero();
  Vec3 pull = Vec3::Zero();
  for (const auto& [heading, on_plane, weight] : sightings) {
    const Vec2 miss = on_plane - heading.project(guess);
    normal += weight.x() * heading.right * heading.right.transpose();
    normal(1, 1) += weight.y();
    pull += heading.lift(weight.cwiseProduct(miss));
  }
  if (sightings.empty()) return guess;
  const float total = normal.trace();
  return guess + (normal / total + kTrustInGuess * Eigen::Matrix3f::Identity()).inverse() * (pull / total);
}

Lattice Lattice::around(const Box2& box, float step, int margin) {
  const Eigen::Array2f first = (box.min() / step).array().floor() - static_cast<float>(margin);
  const Eigen::Array2i size = ((box.max() / step).array().ceil() - first).cast<int>() + margin;
  return {first * step, step, {size.x(), size.y()}};
}

Vec2 Placement::to_plane(const Vec2& on_canvas) const {
  const Vec2 point = forward_.linear() * on_canvas + forward_.translation();
  return {point.x(), remapped(point.y(), heights_from_, heights_to_)};
}

Vec2 Placement::to_canvas(const Vec2& on_plane) const {
  return backward_.linear() * Vec2(on_plane.x(), remapped(on_plane.y(), heights_to_, heights_from_)) +
         backward_.translation();
}

float Placement::scale() const {
  return std::sqrt(std::abs(forward_.linear().determinant()));
}

void Placement::move(const Eigen::Affine2f& motion) {
  forward_ = motion * forward_;
  backward_ = forward_.inverse();
  for (std::vector<float>* heights : {&heights_from_, &heights_to_}) {
    for (float& height : *heights) height = (motion * Vec2(0, height)).y();
  }
}

void Placement::fit(const Box2& from, const Box2& to) {
  const Vec2 stretch = to.sizes().cwiseQuotient(from.sizes());
  move(Eigen::Translation2f(to.center()) * Eigen::Scaling(stretch) * Eigen::Translation2f(-from.center()));
}

void Placement::match_heights(std::vector<float> from, std::vector<float> to) {
  heights_from_ = std::move(from);
  heights_to_ = std::move(to);
}

}  // namespace pegbar::builders
