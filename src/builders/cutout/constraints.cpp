#include "builders/cutout/armature.hpp"

namespace pegbar::cutout {
namespace {

constexpr double kNoLength = 1e-4;
constexpr int kBendHalvings = 23;  // Of a full turn: to a millionth of a radian.

/// Lengthens or shortens a bone, as far as the constraint allows, by `ratio`.
void stretch_by(double ratio, const Constraint& constraint, const float* dials, Local& local) {
  if (dials[ratio > 1 ? kStretch : kCompress] == 0) return;
  const double scale = 1 + (ratio - 1) * dials[kMix];
  local.scale.x() *= scale;
  if (constraint.uniform) local.scale.y() *= scale;
}

void aim_bone(const Constraint& constraint, const float* dials, int bone, Armature& armature) {
  const Point2 way = armature.world(constraint.target).translation() - armature.world(bone).translation();
  const Linear2 to_own = armature.steering(bone).inverse();
  const Point2 axis = armature.world(bone).linear().col(0);
  Local local = armature.local(bone);
  local.rotation += dials[kMix] * angle_from(to_own * axis, to_own * way);
  armature.set_local(bone, local);
  const double reach = armature.rig().bones[bone].length * armature.world(bone).linear().col(0).norm();
  if (reach < kNoLength || constraint.bones.size() > 1) return;
  stretch_by(way.norm() / reach, constraint, dials, local);
  armature.set_local(bone, local);
}

/// Nearly at full reach a limb straightens ever faster. Softness spreads that over a distance to either side.
double softened(double distance, double reach, double softness) {
  if (softness <= 0 || distance < reach - softness || distance > reach + softness) return distance;
  return reach - (reach + softness - distance) * (reach + softness - distance) / (4 * softness);
}

void bend_limb(const Constraint& constraint, const float* dials, Armature& armature) {
  const int upper = constraint.bones[0];
  const int lower = constraint.bones[1];
  const double length = armature.rig().bones[lower].length;
  Local top = armature.local(upper);
  Local end = armature.local(lower);
  top.shear.setZero();
  if (dials[kStretch] != 0 || std::abs(std::abs(top.scale.x()) - std::abs(top.scale.y())) > 1e-4) end.place.y() = 0;
  if (end.place.norm() < kNoLength) return aim_bone(constraint, dials, upper, armature);

  // All is measured in the space in which the upper bone turns rigidly.
  const Affine2 carrier = armature.placed(upper, top, armature.parent_of(upper));
  const Linear2 to_own = top.affine().linear() * carrier.linear().inverse();
  const Point2 way = to_own * (armature.world(constraint.target).translation() - carrier.translation());
  const double straight = angle_of(end.place) - end.shear.x() + (end.scale.x() < 0 ? kFullTurn / 2 : 0);
  const double side = dials[kBend] * std::copysign(1.0, top.scale.prod());
  const auto tip_at = [&](double bend) -> Point2 {
    Local bent = end;
    bent.rotation = straight + side * bend;
    return to_own * (armature.placed(lower, bent, carrier) * Point2(length, 0) - carrier.translation());
  };
  const double reach = tip_at(0).norm();
  const double wanted = softened(way.norm(), reach, dials[kSoftness] * std::abs(top.scale.x()));
  // An upper bone that is scaled unevenly swings the tip round an ellipse, so the bend is searched for.
  double bend = 0;
  for (int halving = 2; halving < kBendHalvings && wanted < reach; ++halving) {
    const double step = std::ldexp(kFullTurn, -halving);
    if (tip_at(bend + step).norm() > wanted) bend += step;
  }
  top.rotation += dials[kMix] * angle_from(tip_at(bend), way);
  end.rotation += dials[kMix] * short_way(straight + side * bend - end.rotation);
  if (wanted > reach && reach > kNoLength) stretch_by(wanted / reach, constraint, dials, top);
  armature.set_local(upper, top);
  armature.set_local(lower, end);
}

/// `goal` is the target's transform with the offsets.
Local mixed(Local own, const Local& goal, const float* mix, bool relative) {
  const auto toward = [&](double from, double to, int dial) { return from + mix[dial] * (relative ? to : to - from); };
  const auto turned = [&](double from, double to, int dial) {
    return from + mix[dial] * short_way(relative ? to : to - from);
  };
  own.rotation = turned(own.rotation, goal.rotation, kMixRotation);
  own.shear.y() = turned(own.shear.y(), goal.shear.y(), kMixShear);
  for (const int axis : {0, 1}) {
    own.place[axis] = toward(own.place[axis], goal.place[axis], kMixX + axis);
    own.scale[axis] = toward(own.scale[axis], relative ? own.scale[axis] * (goal.scale[axis] - 1) : goal.scale[axis],
                             kMixScaleX + axis);
  }
  return own;
}

/// In the world a reflection counts as a shear by half a turn, and scales are lengths.
Local unreflected(const Affine2& world) {
  Local local = Local::from(world, false);
  if (local.scale.y() < 0) local.shear.y() += kFullTurn / 2;
  local.scale = local.scale.cwiseAbs();
  return local;
}

}  // namespace

void apply_ik(const Constraint& constraint, Armature& armature) {
  const float* const dials = &armature.dials()[constraint.dials];
  if (dials[kMix] == 0) return;
  if (constraint.bones.size() == 1) return aim_bone(constraint, dials, constraint.bones[0], armature);
  bend_limb(constraint, dials, armature);
}

void apply_transform(const Constraint& constraint, Armature& armature) {
  const float* const mix = &armature.dials()[constraint.dials];
  if (std::all_of(mix, mix + kMixShear + 1, [](float share) { return share == 0; })) return;
  const Local offset = Local::from(constraint.offsets.data());
  const Affine2 target = armature.world(constraint.target);
  Local goal = constraint.local ? armature.local(constraint.target) : unreflected(target);
  const double way = !constraint.local && target.linear().determinant() < 0 ? -1 : 1;
  goal.place = constraint.local ? Point2(goal.place + offset.place) : target * offset.place;
  goal.rotation += way * offset.rotation;
  goal.shear += way * offset.shear;
  goal.scale += offset.scale;
  for (const int bone : constraint.bones) {
    if (constraint.local) {
      armature.set_local(bone, mixed(armature.local(bone), goal, mix, constraint.relative));
    } else {
      armature.set_world(bone, mixed(unreflected(armature.world(bone)), goal, mix, constraint.relative).affine());
    }
  }
}

}  // namespace pegbar::cutout
