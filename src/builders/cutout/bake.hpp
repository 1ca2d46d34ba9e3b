#pragma once

#include "builders/cutout/moment.hpp"
#include "core/progress.hpp"
#include "rig/pose.hpp"

namespace pegbar::cutout {

/// A rig as a flat character, before it has clips. Joint i is bone i, and the origin is the rig's.
struct Flattened {
  struct Place {
    int part = kNone;
    int alternate = 0;
  };

  Character character;
  double metres_per_unit = 1;
  std::vector<std::vector<Place>> places;     ///< By slot and attachment.
  std::vector<int> part_slots;                ///< By part.
  std::vector<std::vector<int>> morph_dials;  ///< By part and morph target.
};

/// `height` is that of the setup pose, in metres. Throws InputError if the rig has no bones.
Flattened flatten_rig(const Rig& rig, float height);

rig::Pose pose_of(const Rig& rig, const Flattened& flat, const Moment& moment);

/// Plays every animation, constraints and all, into a clip of plain keys. `adapt` may change each pose to suit
/// `character`, if that is not the flat one. Throws InputError past the limits.
std::vector<Clip> bake_clips(const Rig& rig, const Flattened& flat, const Character& character,
                             const Progress& progress, const std::function<void(rig::Pose&)>& adapt = {});

}  // namespace pegbar::cutout
