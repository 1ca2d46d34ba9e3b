#pragma once

#include "motion/body/layout.hpp"

namespace pegbar::motion {

/// Shorter branches than this share of the skeleton's size are eyes, breasts and buckles.
inline constexpr float kShortestLimb = 0.07F;

/// The joints from the top of a skeleton to its crown, which all else hangs from.
struct Midline {
  const Survey& survey;
  const Layout& layout;
  std::vector<int> joints;
  int named_head = kNone;

  /// The place in `joints` that a joint hangs from.
  [[nodiscard]] int level_of(int joint) const;
  /// Whether a direction is about up. A trunk that leans further is an animal's.
  [[nodiscard]] bool is_upward(const Vec3& way) const;
  [[nodiscard]] bool rises(int from, int to) const { return is_upward(survey[to].point - survey[from].point); }
  /// Whether the joint is, or hangs from, a fixture.
  [[nodiscard]] bool is_fixture(int joint) const;
  [[nodiscard]] bool is_under(int joint, int ancestor) const;
};

/// The crown is a named head, or else the middle joint that is highest and foremost.
Midline find_midline(const Survey& survey, const Layout& layout);

/// Fills in the body's arms and legs, and the roles of their bones.
void find_limbs(const Midline& midline, Body& body);

/// Gives tails, ears, hair and cloth their roles, once the limbs and the spine have theirs.
void find_loose(const Midline& midline, Body& body);

}  // namespace pegbar::motion
