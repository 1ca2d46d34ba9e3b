#pragma once

#include <string>
#include <vector>

#include "builders/figure/figure.hpp"
#include "geometry/surface.hpp"

namespace pegbar::builders {

struct Bone {
  std::string name;
  int parent = kNone;  ///< Comes before its children.
  Vec3 head;           ///< In the figure's space.
};

/// The bones that run through one part.
struct Chain {
  std::vector<int> bones;
  std::vector<float> progress;  ///< For each vertex: 0 at the first bone's head, 1 at the second's, and so on.
  int carrier = kNone;          ///< The parent part's bone that the chain hangs from.
  bool creases = false;         ///< It bends at elbows, and not in a curve.
};

struct Skeleton {
  std::vector<Bone> bones;    ///< The first is the root, at the figure's origin on the ground.
  std::vector<Chain> chains;  ///< By part; a cover or a decal has none of its own.
};

/// A bone at each hinge, a spine through the trunk, more bones at marked bends or along whatever is long and in one
/// piece, and a tip at each end. `surfaces` are by part, in the figure's space.
Skeleton grow_skeleton(const Figure& figure, const std::vector<geometry::Surface>& surfaces, const Vec3& origin);

/// `hand.L` becomes `hand_tip.L`, since Blender mirrors bones by their ending.
std::string with_suffix(const std::string& name, const std::string& suffix);

/// For the joint at a part's first bend, second and so on. The second of two that are `marked` is a wrist or an ankle.
std::string bend_name(const std::string& part, int bend, int marked);

}  // namespace pegbar::builders
