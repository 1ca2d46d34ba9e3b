#include "motion/lift/sign_chain.hpp"

#include <cmath>
#include <limits>

namespace pegbar::motion {
namespace {

constexpr float kCalm = 3;    // Radians a second squared: a stick that is still in the picture may yet move this much.
constexpr float kSpeedy = 3;  // Radians a second. A flip within a frame is far faster, however rough the rest is.

/// Student's, since motion has its jolts.
float surprise(float value, float variance) {
  constexpr float kFreedom = 4;
  return (kFreedom + 1) / 2 * std::log1p(square(value) / (kFreedom * variance));
}

template <class Costs>
Costs lowered(Costs costs) {
  const float least = std::ranges::min(costs);
  for (float& cost : costs) cost -= least;
  return costs;
}

}  // namespace

SignChain::SignChain(const Figure& figure, const Stick& stick, Span span) : roughness_(span.size()) {
  const std::vector<float> bends = unrest_of(figure, stick, span, 2);
  const std::vector<float> jerks = unrest_of(figure, stick, span, 3);
  const float length = stick.rest.norm();
  const float rate = figure.sighting.rate;
  const float calm = square(length * kCalm / square(rate));
  std::array<Depth, 4> depths{};
  for (int frame = 0; frame < span.size(); ++frame) {
    depths = {depth_of(figure, stick, span.first + frame), depths[0], depths[1], depths[2]};
    const float doubt = 2 * square(depths[1].doubt);
    for (unsigned pattern = 0; pattern < 2 * kStates && frame > 0; ++pattern) {
      const auto z = [&](unsigned back) {
        return (pattern >> back & 1U) != 0 ? depths[back].size : -depths[back].size;
      };
      float& cost = roughness_[frame][pattern];
      cost = square((z(0) - z(1)) / length) * rate / kSpeedy;
      // The two differences say much the same, so each counts half.
      if (frame > 1) cost += surprise(z(0) - 2 * z(1) + z(2), bends[frame - 1] + calm + doubt) / 2;
      if (frame > 2) cost += surprise(z(0) - 3 * z(1) + 3 * z(2) - z(3), jerks[frame - 1] + calm + 2 * doubt) / 2;
    }
  }
}

float SignChain::step_cost(int frame, unsigned pattern, float odds) const {
  return roughness_[frame][pattern] + std::max((pattern & 1U) != 0 ? -odds : odds, 0.0F);
}

std::vector<SignChain::Costs> SignChain::reach_states(const std::vector<float>& odds) const {
  std::vector<Costs> reached(odds.size() + 1);
  for (int frame = 0; frame < count(odds); ++frame) {
    const auto by = [&](unsigned pattern) {
      return reached[frame][pattern / 2] + step_cost(frame, pattern, odds[frame]);
    };
    Costs next;
    for (unsigned state = 0; state < kStates; ++state) next[state] = std::min(by(state), by(state + kStates));
    reached[frame + 1] = lowered(next);
  }
  return reached;
}

std::vector<float> SignChain::weigh(const std::vector<float>& odds) const {
  const std::vector<Costs> reached = reach_states(odds);
  std::vector<float> weighed(odds.size());
  Costs onward{};
  for (int frame = count(odds) - 1; frame >= 0; --frame) {
    const auto by = [&](unsigned pattern) {
      return step_cost(frame, pattern, odds[frame]) + onward[pattern % kStates];
    };
    std::array<float, 2> best{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
    Costs earlier;
    for (unsigned state = 0; state < kStates; ++state) {
      best[state & 1U] = std::min(best[state & 1U], reached[frame + 1][state] + onward[state]);
      earlier[state] = std::min(by(2 * state), by(2 * state + 1));
    }
    weighed[frame] = best[0] - best[1];
    onward = lowered(earlier);
  }
  return weighed;
}

std::vector<float> SignChain::decide(const std::vector<float>& odds) const {
  const std::vector<Costs> reached = reach_states(odds);
  std::vector<float> sides(odds.size());
  auto state = static_cast<unsigned>(std::ranges::min_element(reached.back()) - reached.back().begin());
  for (int frame = count(odds) - 1; frame >= 0; --frame) {
    const auto by = [&](unsigned pattern) { return reached[frame][pattern / 2] + roughness_[frame][pattern]; };
    sides[frame] = (state & 1U) != 0 ? 1 : -1;
    state = (by(state) <= by(state + kStates) ? state : state + kStates) / 2;
  }
  return sides;
}

}  // namespace pegbar::motion
