#include "motion/lift/habit.hpp"

#include <cmath>

#include "core/lists.hpp"

namespace pegbar::motion {
namespace {

constexpr float kStrainPerSpread = 1.5F;    // Laplace's distribution of that deviation has about this slope.
constexpr float kSpreadsToLimit = 3;        // The end of a joint's range is rarely reached.
constexpr float kLeastSpread = radians(1);  // Even a hinge has some play.
constexpr float kWallGive = radians(3);     // The spread past the range, for a turn that is known exactly.
constexpr float kPoseSeconds = 0.25F;       // About how long a body takes to reach a new pose.

Vec3 in_quadrature(const Vec3& one, const Vec3& other) {
  return (one.cwiseAbs2() + other.cwiseAbs2()).cwiseSqrt();
}

}  // namespace

std::vector<Habit> joint_habits(const Body& body) {
  const std::vector<Range> ranges = joint_ranges(body);
  return mapped(ranges, [](const Range& range) {
    return Habit{range, ((range.usual - range.least) / kSpreadsToLimit).cwiseMax(kLeastSpread),
                 ((range.most - range.usual) / kSpreadsToLimit).cwiseMax(kLeastSpread)};
  });
}

Habit chained(const Habit& upper, const Habit& lower) {
  const Range& one = upper.range;
  const Range& other = lower.range;
  return {{one.least + other.least, one.most + other.most, one.usual + other.usual},
          in_quadrature(upper.below, lower.below),
          in_quadrature(upper.above, lower.above)};
}

float frame_weight(float rate) {
  return 1 / std::max(kPoseSeconds * rate, 1.0F);
}

void add_strains(const Habit& habit, int axis, const float* turns, int size, float* strains) {
  constexpr float kBlur = radians(3);
  constexpr float kGive = radians(9);  // The spread past the range.
  const float usual = habit.range.usual[axis];
  const float least = habit.range.least[axis];
  const float most = habit.range.most[axis];
  const float upward = 1 / (habit.above[axis] + kBlur);
  const float downward = 1 / (habit.below[axis] + kBlur);
  // With no branch, the loop is vectorised.
  const auto positive = [](float value) { return (value + std::abs(value)) * 0.5F; };
  for (int index = 0; index < size; ++index) {
    const float turn = turns[index];
    const float spreads = upward * positive(turn - usual) + downward * positive(usual - turn);
    const float past = (positive(turn - most) + positive(least - turn)) * (1 / kGive);
    const float beyond = positive(spreads - 1);
    strains[index] += (kStrainPerSpread * (spreads * spreads - beyond * beyond) + past * past) * 0.5F;
  }
}

Pull pull_at(const Habit& habit, int axis, float turn) {
  const float usual = habit.range.usual[axis];
  const float spread = turn < usual ? habit.below[axis] : habit.above[axis];
  const float inner = kStrainPerSpread / (spread * std::max(spread, std::abs(turn - usual)));
  const float limit = std::clamp(turn, habit.range.least[axis], habit.range.most[axis]);
  const float wall = limit == turn ? 0 : 1 / square(kWallGive);
  return {inner + wall, (inner * usual + wall * limit) / (inner + wall)};
}

}  // namespace pegbar::motion
