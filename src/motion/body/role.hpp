#pragma once

#include <string_view>

namespace pegbar::motion {

/// The character's own side. Its value is the sign of x on that side.
enum class Side { kRight = -1, kMiddle = 0, kLeft = 1 };

/// What the bone that starts at a joint is. A bone that is split, as for twist, has the role in each piece.
enum class Role {
  kOther,  ///< Rides on its parent: a prop, an eye, a control, a node above the hips.
  kHips,
  kSpine,
  kNeck,
  kHead,
  kCollar,  ///< From the spine to the shoulder.
  kUpperArm,
  kForearm,
  kHand,
  kFinger,
  kPelvis,  ///< From the hips to the top of one leg.
  kThigh,
  kShin,
  kFoot,
  kToe,
  kTail,
  kEar,  ///< Or an antenna.
  kHair,
  kCloth,
};

/// Whether it swings freely, rather than being posed.
constexpr bool is_loose(Role role) {
  return role >= Role::kTail;
}

struct Label {
  Role role = Role::kOther;
  Side side = Side::kMiddle;
};

/// What a joint's name suggests, in the conventions of the usual rigs and trackers. A name for a place gives the bone
/// that starts there: `left_elbow` is the forearm. Names mislead (`LeftLeg` is a shin in one rig and a thigh in the
/// next, `Shoulder` a collar or an upper arm), so only the kind of limb and the side can be counted on.
Label label_named(std::string_view name);

/// The same, for a joint that has this child: a `shoulder` or a `hip` that leads to the limb proper is its girdle.
Label label_named(std::string_view name, std::string_view child);

/// Whether it names a handle for animators, such as an IK target, and no part of the body.
bool names_a_control(std::string_view name);

/// Whether it names something that neither swings nor is a limb, such as an eye or a sword.
bool names_a_fixture(std::string_view name);

/// As users read it: `upper arm`.
std::string_view role_name(Role role);

}  // namespace pegbar::motion
