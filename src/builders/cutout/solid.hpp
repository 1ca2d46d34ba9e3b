#pragma once

#include "builders/cutout/bake.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::cutout {

/// A flat character's setup pose as art to build from: one view, with a drawing for each part that is to be solid.
struct SetupSheet {
  ModelSheet sheet;
  Hints hints;
  std::vector<int> parts;  ///< For each of the sheet's, the character's.
  std::vector<int> hosts;  ///< By the character's part, the one that it is worn on, or kNone.
  ArtView view;            ///< How the flat character lies on the sheet's canvas.
};

/// Throws InputError if the setup pose shows nothing solid.
SetupSheet setup_sheet(const Character& flat, float yaw);

/// The solid character that a rig's parts inflate to, on the rig's own bones and with all its animations. From `yaw` it
/// plays as the rig does. Each of the `limb_bones`, with its sign, swings out of the picture or into it where the rig
/// shortens it. Throws InputError as building does.
Character build_solid(const Rig& rig, const Flattened& flat, float yaw, const std::map<int, int>& limb_bones,
                      int triangles, const Progress& progress);

}  // namespace pegbar::cutout
