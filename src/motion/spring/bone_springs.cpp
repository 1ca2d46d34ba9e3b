#include "motion/spring/bone_springs.hpp"

namespace pegbar::motion {
namespace {

// For a bone that carries half the body.
constexpr double kFrequency = 2 * std::numbers::pi * 4.5;  // Above any gait, so that steps do not pump it up.
constexpr double kSpringDamping = 0.55;                    // One small rebound, and no wobble.
constexpr double kGive = 0.11;                             // A walk shows a few percent, and a landing a quarter.

constexpr double kLeastShare = 0.01;       // Of the body's mass: a lighter load is taken as this.
constexpr double kGravity = 9.81 / 0.93;   // In lengths of a person's leg.
constexpr float kShortestLegs = 0.15F;     // In heights.
constexpr float kShortestSpring = 0.005F;  // Likewise; a shorter bone has no direction to speak of.

}  // namespace

std::vector<BoneSpring> bone_springs(const Body& body, const std::vector<Flesh>& flesh) {
  std::vector<float> branches(flesh.size());
  float total = 0;
  for (int place = count(body.order) - 1; place >= 0; --place) {
    const int joint = body.order[place];
    const int parent = body.bones[joint].parent;
    branches[joint] += flesh[joint].mass;
    (parent == kNone ? total : branches[parent]) += branches[joint];
  }
  std::vector<BoneSpring> springs(flesh.size());
  for (int joint = 0; joint < count(springs); ++joint) {
    float mass = branches[joint];
    for (const Limb& leg : body.legs) {
      if (joint != leg.upper && descends(body, leg.upper, joint)) mass -= branches[leg.upper];
      // A leg bears its share of all that is above it.
      if (descends(body, joint, leg.upper))
        mass = total / static_cast<float>(body.legs.size()) - branches[joint] + flesh[joint].mass;
    }
    const double share = total > 0 ? std::max<double>(mass / total, kLeastShare) : 0.5;
    // Stiffness goes as the cross-section of the load, which is its mass to the power 2/3.
    const double softness = std::cbrt(2 * share);
    springs[joint] = {{kFrequency / std::sqrt(softness), kSpringDamping},
                      static_cast<float>(share * (total > 0 ? total : 1)),
                      kGive * softness};
  }
  return springs;
}

bool is_springy(const Body& body, int joint) {
  using enum Role;
  const Bone& bone = body.bones[joint];
  if (bone.span.norm() < kShortestSpring * body.height) return false;
  return joint == body.hips || bone.role == kSpine || bone.role == kNeck || bone.role == kUpperArm ||
         bone.role == kForearm || bone.role == kThigh || bone.role == kShin;
}

float stride_scale(const Body& body) {
  if (body.legs.empty()) return body.height / 2;
  return std::max(neutral_stance(body).points[body.legs.front().upper].y(), kShortestLegs * body.height);
}

double gravity_for(const Body& body) {
  return kGravity * stride_scale(body);
}

}  // namespace pegbar::motion
