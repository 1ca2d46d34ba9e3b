#include "motion/spring/surroundings.hpp"

#include <cmath>
#include <limits>

#include "core/lists.hpp"

namespace pegbar::motion {
namespace {

constexpr int kOutlinePoints = 48;
constexpr float kLooksASecond = 40;
constexpr float kFloorGap = 0.004F;  // In heights.

}  // namespace

Solid::Solid(const Body& body, int joint, const Flesh& flesh)
    : joint_(joint), outline_(thinned(body.bones[joint].hull, kOutlinePoints / 2)) {
  for (const Vec3& point : thinned(flesh.points, kOutlinePoints - count(outline_))) outline_.push_back(point);
  for (int face = 0; face < kFaces; ++face) {
    // A golden spiral spreads the directions evenly.
    const float y = 1 - static_cast<float>(2 * face + 1) / kFaces;
    const float round = 2 * kPi * std::numbers::phi_v<float> * static_cast<float>(face);
    const float across = std::sqrt(1 - y * y);
    normals_.row(face) << across * std::cos(round), y, across * std::sin(round);
  }
  distances_.setConstant(std::numeric_limits<float>::lowest());
  for (const Vec3& point : flesh.points) {
    box_.extend(point);
    distances_ = distances_.cwiseMax(normals_.lazyProduct(point));
  }
}

Solid::Exit Solid::way_out(const Vec3& point) const {
  if (!box_.contains(point)) return {};
  const Eigen::Matrix<float, kFaces, 1> depths = distances_ - normals_.lazyProduct(point);
  if (depths.minCoeff() <= 0) return {};
  int face = 0;
  const float depth = depths.minCoeff(&face);
  return {normals_.row(face), depth};
}

bool Solid::may_be_within(float distance, const Vec3& point, const Stance& stance) const {
  const float stretch = stance.stretches.empty() ? 1 : stance.stretches[joint_];
  const Vec3 own = stance.turns[joint_].conjugate() * (point - stance.points[joint_]);
  return box_.exteriorDistance(own) < distance + std::abs(stretch - 1) * box_.sizes().norm();
}

const Limb* arm_of(const Body& body, int joint) {
  const auto arm = std::ranges::find_if(body.arms, [&](const Limb& one) { return descends(body, joint, one.upper); });
  return arm == body.arms.end() ? nullptr : &*arm;
}

Surroundings surroundings_of(const Body& body, const std::vector<Flesh>& flesh, const std::vector<LooseChain>& chains,
                             const Take& take) {
  std::vector<int> joints = body.order;
  std::erase_if(joints, [&](int joint) { return flesh[joint].points.empty() || is_loose(body.bones[joint].role); });
  for (const LooseChain& chain : chains) {
    for (const int joint : chain.joints) std::erase(joints, joint);
  }
  Surroundings around;
  around.solids = mapped(joints, [&](int joint) { return Solid(body, joint, flesh[joint]); });
  around.floors.resize(take.frames.size());
  const auto stride = static_cast<int>(std::clamp(take.rate / kLooksASecond + 0.01F, 1.0F, 50.0F));
  for (int frame = 0; frame < count(take.frames); frame += stride) {
    around.frames.push_back(frame);
    // A swimmer may be under the ground altogether.
    around.floors[frame] = std::min(body.ground + kFloorGap * body.height, lowest_point(body, take.frames[frame]));
  }
  return around;
}

}  // namespace pegbar::motion
