#pragma once

#include "model/cutout.hpp"

namespace pegbar::cutout {

/// A rig's bones at one moment, while constraints move them. Those of a nested armature are in its own space.
class Armature {
 public:
  /// The rig and the dials must outlive it.
  Armature(const Rig& rig, const std::vector<float>& dials);

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const std::vector<float>& dials() const { return dials_; }
  [[nodiscard]] const Local& local(int bone) const { return locals_[bone]; }
  [[nodiscard]] const Affine2& world(int bone) const { return worlds_[bone]; }
  [[nodiscard]] bool is_rootlike(int bone) const;

  /// Where the bone would be with this transform, under a parent that is placed so.
  [[nodiscard]] Affine2 placed(int bone, const Local& local, const Affine2& parent) const;
  [[nodiscard]] Affine2 parent_of(int bone) const;

  /// From the direction that the bone's own rotation gives to the one that it has in the world.
  [[nodiscard]] Linear2 steering(int bone) const;

  /// These move all that the bone carries too.
  void set_local(int bone, const Local& local);
  void set_world(int bone, const Affine2& world);

 private:
  [[nodiscard]] Inherit mode_of(int bone) const;
  void carry(int bone);

  const Rig& rig_;
  const std::vector<float>& dials_;
  std::vector<Local> locals_;
  std::vector<Affine2> worlds_;
};

/// An attachment's vertices, deformed as the dials say and pulled by bones that are placed so.
std::vector<Point2> vertices_of(const Attachment& attachment, const std::vector<float>& dials,
                                const std::function<Affine2(int bone)>& world);

/// Which attachment the slot's own dial shows, or kNone.
int shown_in(const Slot& slot, const std::vector<float>& dials);

void apply_ik(const Constraint& constraint, Armature& armature);
void apply_transform(const Constraint& constraint, Armature& armature);
void apply_path(const Constraint& constraint, Armature& armature);

}  // namespace pegbar::cutout
