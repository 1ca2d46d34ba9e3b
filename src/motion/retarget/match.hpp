#pragma once

#include <vector>

#include "model/hints.hpp"
#include "motion/body/body.hpp"

namespace pegbar::motion {

/// How one joint of the target gets its turn from the source.
struct JointLink {
  int from = kNone;  ///< With none, the joint rides on its parent as it does at rest.
  int to = kNone;    ///< If given, the turn lies `share` of the way from that of `from` to this one's.
  float share = 0;
  int aim = kNone;   ///< If given, the bone points as the line from `from` to this source joint does.
  int base = kNone;  ///< If given, the turn is taken relative to this source joint, and applied to the joint's parent.
  Quat correction = Quat::Identity();  ///< From the target's neutral bone to the source's.
};

struct LimbPair {
  Limb target;
  Limb source;
};

struct Match {
  std::vector<JointLink> links;  ///< For each joint of the target.
  std::vector<LimbPair> legs;
  std::vector<LimbPair> arms;
};

/// Pairs limbs by side and by their order along the spine, joints of the spine by how far along it they are, and the
/// rest by name or role. Throws InputError if nothing can be paired, or if an override names no joint.
Match match_bodies(const Body& source, const Body& target, const JointMap& overrides);

/// For each joint of the target, the source's joint of the same name and place, if the two are one rig; otherwise
/// empty.
std::vector<int> same_rig(const Body& source, const Body& target);

}  // namespace pegbar::motion
