#pragma once

#include "motion/body/body.hpp"
#include "motion/body/survey.hpp"

namespace pegbar::motion {

/// A tree of joints that leaves the middle of the body for one side: a limb, an ear, an eye.
struct Branch {
  int top = kNone;
  Side side = Side::kMiddle;
  int twin = kNone;  ///< The top of its like on the other side.
};

/// How a skeleton lies in its file.
struct Layout {
  Vec3 left = Vec3::UnitX();
  Vec3 up = Vec3::UnitY();
  Vec3 forward = Vec3::UnitZ();
  std::vector<int> middle;  ///< The live joints that are in no branch, parents first.
  std::vector<Branch> branches;

  /// From the neutral stance's axes to the file's.
  [[nodiscard]] Quat orientation() const;
};

/// `faces_z` says that it is known to lie as glTF asks.
Layout find_layout(const Survey& survey, bool faces_z);

/// Fills in the body's hips, root, spine, limbs and order, and each bone's name, parent, next, role and side.
void find_anatomy(const Character& character, const Survey& survey, const Layout& layout, Body& body);

/// Finds the joints of the limb that starts at the branch, and gives every bone in it a role.
Limb divide_limb(const Survey& survey, const Layout& layout, const Branch& branch, bool is_leg,
                 std::vector<Bone>& bones);

/// Given the anatomy, fills in the rest of the body: the neutral stance, and how the rest pose and clips lie.
void find_neutral(const Character& character, const Survey& survey, const Layout& layout, Body& body);

}  // namespace pegbar::motion
