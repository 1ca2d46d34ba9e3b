#pragma once

#include <array>
#include <vector>

#include "model/mesh.hpp"

/// How a character changes with the angle that it is seen from. docs/turning.md gives the rules.
namespace pegbar {

/// Degrees above or below a part at which its `above` and `below` targets are in full.
inline constexpr float kFullPitch = 50;

/// One drawing of a part, on its way toward a neighbouring view.
struct Sweep {
  int part = 0;
  int alternate = 0;
  float yaw = 0;   ///< Degrees, at which it is the drawing.
  float span = 0;  ///< Degrees from there to the neighbour; negative if that has the lesser yaw.

  /// For each of two or more evenly spaced angles over the span, a morph target or kNone.
  std::vector<int> level;
  std::vector<int> above;  ///< Likewise, or empty. These are added as the camera rises,
  std::vector<int> below;  ///< as it sinks,
  std::vector<int> drawn;  ///< and while the character is at rest, for a limb that each view has in another pose.

  Mesh mesh;  ///< In its skin's bind space, facing `yaw`.
  /// For each vertex, the degrees from `yaw` at which it has faded out: in the first coat, and in a second one, through
  /// which it must not show while it lingers under the next drawing.
  std::vector<Vec2> reaches;
};

/// Lengths are in the bind space of the part's skin.
struct TurningPart {
  int joint = 0;  ///< The place in the skin of the joint that the camera's angle is measured from.
  Vec3 centre = Vec3::Zero();
  /// Take a ball to an ellipsoid of the part's proportions, and level planes to level planes.
  std::array<Vec3, 3> axes{Vec3::UnitX(), Vec3::UnitY(), Vec3::UnitZ()};
  /// For a limb that is held out level, the way that it shows its length; otherwise zero.
  Vec3 broadside = Vec3::Zero();
  std::vector<float> depths;  ///< For each of Turning::yaws, metres toward the camera. The greater is painted later.
};

struct Turning {
  float tilt_share = 0;            ///< Of the camera's pitch, by which the character leans back to face it; under 1.
  float tilt_limit = 0;            ///< Degrees.
  float fade = 1;                  ///< The degrees over which a vertex fades out.
  float soft_depth = 0;            ///< Rivals dissolve through each other while their depths are nearer than this.
  std::vector<float> yaws;         ///< Rising, from 0 up to 360.
  std::vector<TurningPart> parts;  ///< For each of the character's, which are all skinned.
  std::vector<std::array<int, 2>> rivals;  ///< Parts that overlap from some angle.
  std::vector<Sweep> sweeps;               ///< Those of one part are painted in this order.
};

}  // namespace pegbar
