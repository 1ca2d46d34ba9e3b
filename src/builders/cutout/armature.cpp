#include "builders/cutout/armature.hpp"

namespace pegbar::cutout {
namespace {

bool is_unscaled(Inherit mode) {
  return mode == Inherit::kNoScale || mode == Inherit::kNoScaleOrReflection;
}

/// What comes before a bone's own axes in place of its parent's, if it is turned by `rotation`.
Linear2 inherited(const Linear2& parent, Inherit mode, double rotation) {
  if (mode == Inherit::kAll) return parent;
  if (mode == Inherit::kNothing) return Linear2::Identity();
  const Linear2 turn = turn_by(angle_of(parent.col(0)));
  if (mode == Inherit::kNoRotationOrReflection) {
    const double length = parent.col(0).norm();
    return turn * Point2(length, std::abs(parent.determinant()) / length).asDiagonal() * turn.transpose();
  }
  const bool mirrored = parent.determinant() < 0 && mode != Inherit::kNoScaleOrReflection;
  const Linear2 mirror = Point2(1, mirrored ? -1 : 1).asDiagonal();
  if (mode == Inherit::kAngle) return turn * mirror;
  const Linear2 own = turn_by(rotation);
  return turn_by(angle_of(parent * own.col(0))) * mirror * own.transpose();
}

}  // namespace

Armature::Armature(const Rig& rig, const std::vector<float>& dials) : rig_(rig), dials_(dials) {
  locals_.reserve(rig.bones.size());
  worlds_.reserve(rig.bones.size());
  for (int bone = 0; bone < count(rig.bones); ++bone) {
    locals_.push_back(Local::from(&dials[rig.bones[bone].dials]));
    worlds_.push_back(placed(bone, locals_.back(), parent_of(bone)));
  }
}

Inherit Armature::mode_of(int bone) const {
  return static_cast<Inherit>(dials_[rig_.bones[bone].dials + kInherit]);
}

bool Armature::is_rootlike(int bone) const {
  const int parent = rig_.bones[bone].parent;
  return parent == kNone || rig_.bones[parent].is_mount;
}

Affine2 Armature::parent_of(int bone) const {
  return is_rootlike(bone) ? Affine2::Identity() : worlds_[rig_.bones[bone].parent];
}

Affine2 Armature::placed(int bone, const Local& local, const Affine2& parent) const {
  return affine_of(inherited(parent.linear(), mode_of(bone), local.rotation) * local.affine().linear(),
                   parent * local.place);
}

Linear2 Armature::steering(int bone) const {
  return inherited(parent_of(bone).linear(), is_unscaled(mode_of(bone)) ? Inherit::kAll : mode_of(bone), 0);
}

void Armature::set_local(int bone, const Local& local) {
  locals_[bone] = local;
  worlds_[bone] = placed(bone, local, parent_of(bone));
  carry(bone);
}

void Armature::set_world(int bone, const Affine2& world) {
  const Affine2 parent = parent_of(bone);
  const bool backward = locals_[bone].scale.x() < 0;
  const double rotation = angle_of(steering(bone).inverse() * world.linear().col(0) * (backward ? -1 : 1));
  const Linear2 own = inherited(parent.linear(), mode_of(bone), rotation).inverse() * world.linear();
  locals_[bone] = Local::from(affine_of(own, parent.inverse() * world.translation()), backward);
  worlds_[bone] = world;
  carry(bone);
}

void Armature::carry(int bone) {
  std::vector<bool> moved(worlds_.size());
  moved[bone] = true;
  for (int other = bone + 1; other < count(worlds_); ++other) {
    if (is_rootlike(other) || !moved[rig_.bones[other].parent]) continue;
    moved[other] = true;
    worlds_[other] = placed(other, locals_[other], parent_of(other));
  }
}

std::vector<Point2> vertices_of(const Attachment& attachment, const std::vector<float>& dials,
                                const std::function<Affine2(int)>& world) {
  std::vector<Point2> vertices(attachment.vertices(), Point2::Zero());
  for (int i = 0; i < count(attachment.pulls); ++i) {
    const Pull& pull = attachment.pulls[i];
    Point2 place = pull.place;
    for (const Deform& deform : attachment.deforms) place += dials[deform.dial] * deform.offsets[i];
    vertices[pull.vertex] += pull.weight * (world(pull.bone) * place);
  }
  return vertices;
}

int shown_in(const Slot& slot, const std::vector<float>& dials) {
  const auto shown = static_cast<int>(dials[slot.dials + kShown]);
  return shown >= 0 && shown < count(slot.attachments) ? shown : kNone;
}

}  // namespace pegbar::cutout
