#pragma once

#include <span>
#include <vector>

#include "rig/pose.hpp"

/// Applies a character's table of angles. The players under integrations/ do the same.
namespace pegbar::rig {

/// One sweep, as a camera sees it.
struct Showing {
  int sweep = 0;
  std::vector<float> weights;  ///< Of its morph targets.
  Affine facing;               ///< Comes after morphing and before skinning.
  float turned = 0;            ///< Degrees from its drawing.
  float opacity = 1;           ///< Less for a second coat, by which it dissolves through a rival.
};

struct Turned {
  std::vector<Showing> showings;     ///< From the back to the front.
  Affine lean = Affine::Identity();  ///< Comes after skinning.
};

/// What a camera is shown. Nothing, unless the character has a Turning.
Turned turn_toward(const Character& character, const Pose& pose, std::span<const Affine> world,
                   const Vec3& toward_camera);

/// Toward a level camera at this many degrees.
Vec3 level_direction(float yaw);

/// Takes a part that faces `drawn_yaw` round to `yaw`, then tips it toward `direction`. It keeps the part's ellipsoid
/// as it is, so a limb rolls about its own length and stays on its joints.
Affine facing(const TurningPart& part, float drawn_yaw, float yaw, const Vec3& direction);

}  // namespace pegbar::rig
