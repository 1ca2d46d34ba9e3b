#include "motion/lift/plausibility.hpp"

#include <cmath>
#include <limits>

#include "geometry/surface.hpp"

namespace pegbar::motion {
namespace {

// These are shares of the height.
constexpr float kLifted = 0.12F;  // A foot that is this far above the other bears nothing.
constexpr float kSway = 0.04F;    // How far the centre of mass strays from over the feet.

constexpr float kOverlapCost = 20;  // For limbs that pass through each other: as much as a joint far out of range.

/// The least distance between two segments, near enough: each is projected on the other in turn.
float distance_between(const Vec3& a, const Vec3& a_end, const Vec3& b, const Vec3& b_end) {
  const auto nearest = [](const Vec3& from, const Vec3& to, const Vec3& point) -> Vec3 {
    return from + geometry::nearest_share(point, from, to) * (to - from);
  };
  Vec3 on_a = (a + a_end) / 2;
  Vec3 on_b;
  for (int round = 0; round < 3; ++round) {
    on_b = nearest(b, b_end, on_a);
    on_a = nearest(a, a_end, on_b);
  }
  return (on_a - on_b).norm();
}

}  // namespace

Plausibility::Plausibility(const Figure& figure) : figure_(figure) {
  const Body& body = figure.body;
  const auto add = [&](int from, int to, float radius, float mass) {
    if (figure.sighting.shows(from) && figure.sighting.shows(to))
      capsules_.push_back({from, to, radius * figure.height, mass});
  };
  if (!body.upright) return;
  // Masses are Dempster's shares; radii are those of a slim person, since a false collision does harm.
  int top = body.spine.back();
  while (!figure.sighting.shows(top)) top = body.bones[top].parent;
  add(body.hips, top, 0.06F, 0.58F);
  for (const Limb& arm : body.arms) {
    add(arm.upper, arm.lower, 0, 0.03F);
    add(arm.lower, arm.end, 0.02F, 0.02F);
  }
  for (const Limb& leg : body.legs) {
    add(leg.upper, leg.lower, 0.035F, 0.1F);
    add(leg.lower, leg.end, 0.028F, 0.06F);
    for (const int joint : {leg.end, leg.toe}) {
      if (figure.sighting.shows(joint)) soles_.push_back(joint);
    }
  }
  for (int one = 0; one < count(capsules_); ++one) {
    for (int other = 0; other < one; ++other) {
      const Capsule& a = capsules_[one];
      const Capsule& b = capsules_[other];
      const bool joined = b.to == a.from || (b.from == body.hips && body.bones[a.from].role == Role::kThigh);
      if (!joined && a.radius > 0 && b.radius > 0) rivals_.emplace_back(one, other);
    }
  }
}

float Plausibility::cost(int frame, const std::vector<float>& depths) const {
  return imbalance(frame, depths) + overlap(frame, depths);
}

float Plausibility::imbalance(int frame, const std::vector<float>& depths) const {
  if (soles_.empty() || capsules_.empty()) return 0;
  const auto at = [&](int joint) { return figure_.sighting.trails[joint].smooth[frame] / figure_.height; };
  Vec3 centre = Vec3::Zero();
  float mass = 0;
  for (const Capsule& capsule : capsules_) {
    const Vec2 middle = (at(capsule.from) + at(capsule.to)) / 2;
    centre +=
        capsule.mass * Vec3(middle.x(), middle.y(), (depths[capsule.from] + depths[capsule.to]) / 2 / figure_.height);
    mass += capsule.mass;
  }
  centre /= mass;
  float floor = std::numeric_limits<float>::max();
  for (const int sole : soles_) floor = std::min(floor, at(sole).y());
  // A foot bears the less, the higher it is.
  float nearest = std::numeric_limits<float>::lowest();
  float farthest = std::numeric_limits<float>::max();
  float sum = 0;
  float total = 0;
  for (const int sole : soles_) {
    const float bearing = smoothstep(kLifted, 0, at(sole).y() - floor);
    sum += bearing * depths[sole] / figure_.height;
    total += bearing;
    nearest = std::max(nearest, depths[sole] / figure_.height);
    farthest = std::min(farthest, depths[sole] / figure_.height);
  }
  const float standing = smoothstep(0.15F, 0.35F, centre.y() - floor);
  const float spread = kSway + (nearest - farthest) / 4;
  // The tail is heavy, since a body in motion is seldom in balance.
  return standing * 2 * std::log1p(square((centre.z() - sum / total) / spread) / 3);
}

float Plausibility::overlap(int frame, const std::vector<float>& depths) const {
  const auto at = [&](int joint) {
    const Vec2& seen = figure_.sighting.trails[joint].smooth[frame];
    return Vec3(seen.x(), seen.y(), depths[joint]);
  };
  float cost = 0;
  for (const auto& [one, other] : rivals_) {
    const Capsule& a = capsules_[one];
    const Capsule& b = capsules_[other];
    const float apart = distance_between(at(a.from), at(a.to), at(b.from), at(b.to)) / (a.radius + b.radius);
    cost += kOverlapCost * square(std::max(1 - apart, 0.0F));
  }
  return cost;
}

}  // namespace pegbar::motion
