#pragma once

#include <array>
#include <vector>

#include "motion/lift/figure.hpp"

namespace pegbar::motion {

/// What continuity says of whether a stick points toward the camera or away, from frame to frame. Motion in depth is
/// taken to be as smooth as the motion in the picture, so a stick changes sides where it lies flat, and is carried
/// through by its speed.
///
/// A frame's "odds" are how much more it costs for the stick to point away than toward.
class SignChain {
 public:
  SignChain(const Figure& figure, const Stick& stick, Span span);

  /// The odds of each frame once the others' odds and the cost of changing sides are counted.
  [[nodiscard]] std::vector<float> weigh(const std::vector<float>& odds) const;

  /// The cheapest side for each frame, 1 for toward and -1 for away, by Viterbi's method.
  [[nodiscard]] std::vector<float> decide(const std::vector<float>& odds) const;

 private:
  static constexpr unsigned kStates = 8;  ///< The sides in three frames, with the latest in the lowest bit.
  using Costs = std::array<float, kStates>;

  [[nodiscard]] float step_cost(int frame, unsigned pattern, float odds) const;

  /// The least cost of coming to each state before each frame, and after the last.
  [[nodiscard]] std::vector<Costs> reach_states(const std::vector<float>& odds) const;

  /// For each frame, the cost of each pattern of sides over it and the three before.
  std::vector<std::array<float, 16>> roughness_;
};

}  // namespace pegbar::motion
