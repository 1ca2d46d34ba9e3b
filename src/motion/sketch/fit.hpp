#pragma once

#include <array>
#include <span>
#include <vector>

#include "motion/sketch/posture.hpp"

namespace pegbar::motion::sketch {

/// A point that the armature carries, as linear blend skinning has it, or the difference of two.
class Site {
 public:
  struct Term {
    int node = 0;
    float weight = 0;         ///< Of the node's point.
    Vec3 arm = Vec3::Zero();  ///< In the node's frame, in heights, already weighted.
  };

  static Site at(int node) { return Site().add({node, 1}); }
  static Site between(int from, int to, float share) { return Site().add({from, 1 - share}).add({to, share}); }
  static Site bone(int from, int to) { return Site().add({from, -1}).add({to, 1}); }

  /// Merges with a term of the same node. Past the capacity, the last term takes the weight.
  Site& add(const Term& term);
  [[nodiscard]] std::span<const Term> terms() const { return {terms_.data(), size_}; }
  [[nodiscard]] Vec3 in(const Frames& frames) const;

 private:
  std::array<Term, 6> terms_;
  std::size_t size_ = 0;
};

/// A spring on a site. It costs half the square of `gauge` × (site − `goal`).
struct Pull {
  Site site;
  Vec3 goal = Vec3::Zero();
  Eigen::Matrix<float, 2, 3> gauge = Eigen::Matrix<float, 2, 3>::Zero();
};

/// A pull in the picture, which tolerates `along` in a unit direction and `across` at right angles to it.
Pull pull_to(const Site& site, const Vec2& goal, const Vec2& direction, float along, float across);

/// Which of the rig's parameters a fit may change.
struct Freedom {
  bool placed = true;     ///< The origin and the scale.
  float usual_scale = 0;  ///< If not 0, the scale keeps near it; foreshortening could otherwise excuse any larger one.
  std::vector<bool> turns;   ///< For each node.
  std::vector<float> slack;  ///< For each node, how far the logarithm of its length tends to go; 0 holds it.
};

/// Nothing but the origin and the scale.
Freedom no_freedom(const Armature& armature);

/// The cost of the free parameters' values.
float habit_cost(const Armature& armature, const Freedom& freedom, const Posture& posture);

/// How a site moves with each free parameter: the origin and the logarithm of the scale, then node by node the
/// rotation vector and the logarithm of the length.
Eigen::Matrix3Xf jacobian(const Armature& armature, const Freedom& freedom, const Posture& posture, const Site& site);

/// The posture with `step` added to those parameters.
Posture stepped(const Freedom& freedom, Posture posture, const Eigen::VectorXf& step);

/// Lowers the cost of the pulls and the habits by at most that many Levenberg-Marquardt steps, and returns it.
float fit(const Armature& armature, const Freedom& freedom, std::span<const Pull> pulls, Posture& posture, int steps);

/// The thesis's second regulariser: pulls that keep each free bone as far out of the picture's plane as it is now.
std::vector<Pull> depth_pulls(const Armature& armature, const Freedom& freedom, const Frames& frames);

}  // namespace pegbar::motion::sketch
