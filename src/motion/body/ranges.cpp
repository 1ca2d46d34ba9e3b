#include "motion/body/ranges.hpp"

#include <algorithm>

namespace pegbar::motion {
namespace {

/// From degrees about x, y and z.
Range range_of(const Vec3& least, const Vec3& most, const Vec3& usual = Vec3::Zero()) {
  return {least * radians(1), most * radians(1), usual * radians(1)};
}

Range either_way(const Vec3& most) {
  return range_of(-most, most);
}

/// Of a supple person's left side, over all the joints that share the role.
Range human_range(Role role) {
  switch (role) {
    case Role::kSpine:
      return range_of({-50, -55, -45}, {85, 55, 45});
    case Role::kNeck:
      return range_of({-45, -45, -35}, {50, 45, 35});
    case Role::kHead:
      return range_of({-40, -45, -25}, {35, 45, 25});
    case Role::kCollar:
      return range_of({-20, -30, -15}, {20, 25, 40});
    case Role::kUpperArm:
      return range_of({-110, -135, -115}, {100, 60, 100}, {10, -20, -55});
    case Role::kHand:
      return range_of({-100, -35, -80}, {100, 40, 75});
    case Role::kFinger:
      return range_of({-30, -35, -95}, {30, 35, 30}, {0, 0, -15});
    case Role::kPelvis:
      return either_way({8, 8, 8});
    case Role::kThigh:
      return range_of({-135, -50, -35}, {45, 65, 85}, {-15, 5, 0});
    case Role::kFoot:
      return range_of({-45, -35, -30}, {65, 35, 25});
    case Role::kToe:
      return range_of({-70, -8, -8}, {35, 8, 8});
    default:
      return either_way({60, 60, 60});
  }
}

/// A knee or an elbow: `flexion` about the hinge, a little `play` about any axis, and `roll` about the bone.
Range hinge_range(const Vec3& hinge, const Vec3& along, float least, float most, float usual, float roll) {
  constexpr float kPlay = 4;  // Degrees; no joint is a perfect hinge.
  const Vec3 slack = (roll * along.cwiseAbs()).cwiseMax(kPlay) - kPlay * hinge.cwiseAbs();
  return range_of((least * hinge).cwiseMin(most * hinge) - slack, (least * hinge).cwiseMax(most * hinge) + slack,
                  usual * hinge);
}

Range mirrored(const Range& left) {
  const Vec3 flip(1, -1, -1);
  const Vec3 one = left.least.cwiseProduct(flip);
  const Vec3 other = left.most.cwiseProduct(flip);
  return {one.cwiseMin(other), one.cwiseMax(other), left.usual.cwiseProduct(flip)};
}

bool is_limb(Role role) {
  return role >= Role::kCollar && role <= Role::kToe;
}

/// A later piece of a limb's bone that is split for twist.
bool continues_bone(const Body& body, const Bone& bone) {
  return is_limb(bone.role) && bone.role != Role::kFinger && bone.role != Role::kToe && bone.parent != kNone &&
         body.bones[bone.parent].role == bone.role;
}

Range range_by_role(const Body& body, const Bone& bone) {
  if (continues_bone(body, bone)) return either_way(30 * bone.span.normalized().cwiseAbs());
  // An animal's limbs and neck do not lie along the axes that a person's do.
  if (!body.upright) return either_way(Vec3::Constant(is_limb(bone.role) ? 75 : 40));
  Range range = human_range(bone.role);
  const auto pieces = [&](Role role) { return std::ranges::count(body.bones, role, &Bone::role); };
  float share = 1;
  if (bone.role == Role::kSpine || bone.role == Role::kNeck) {
    share = 1 / std::sqrt(static_cast<float>(pieces(bone.role)));  // A bend is seldom spread evenly.
  } else if (bone.role == Role::kHead && pieces(Role::kNeck) == 0) {
    share = 1.8F;  // It does the neck's work too.
  }
  range.least *= share;
  range.most *= share;
  return bone.side == Side::kRight ? mirrored(range) : range;
}

}  // namespace

std::vector<Range> joint_ranges(const Body& body) {
  std::vector<Range> ranges(body.bones.size());
  for (int joint = 0; joint < count(ranges); ++joint) {
    ranges[joint] = joint == body.hips ? either_way({180, 180, 180}) : range_by_role(body, body.bones[joint]);
  }
  const auto set_hinge = [&](const Limb& limb, float most, float usual, float roll) {
    if (limb.lower == kNone) return;
    const Vec3 along = body.bones[limb.lower].span.normalized();
    // Only an upright body's limbs are straight in the neutral stance; the others can open from it.
    ranges[limb.lower] = body.upright ? hinge_range(limb.hinge, along, 0, most, usual, roll)
                                      : hinge_range(limb.hinge, along, -45, 100, 0, roll);
  };
  for (const Limb& arm : body.arms) set_hinge(arm, 150, 35, 15);
  for (const Limb& leg : body.legs) set_hinge(leg, 155, 25, 10);
  return ranges;
}

}  // namespace pegbar::motion
