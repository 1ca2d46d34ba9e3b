#include "support/springs.hpp"

#include <cmath>

#include "support/mannequin.hpp"

namespace pegbar::testing {
namespace {

using State = Eigen::Vector2d;

constexpr int kSubsteps = 20;
constexpr std::array<std::array<double, 2>, 3> kBobs = {
    {{0.06, 7}, {0.02, 17}, {0.006, 29}}};  // Metres; radians a second.

/// The hips' height, or with `order` 2 their acceleration.
double bob(double time, int order) {
  double sum = 0;
  for (const auto& [size, speed] : kBobs) sum += size * std::pow(-speed * speed, order / 2) * std::sin(speed * time);
  return sum;
}

void add_key(Track& track, double time, const Vec3& value) {
  track.times.push_back(static_cast<float>(time));
  track.values.insert(track.values.end(), value.begin(), value.end());
}

}  // namespace

Character springy_mannequin(double k, double b, int rate) {
  Character character = mannequin();
  Track hips{Channel::kTranslation, joint_named(character, "hips"), Interpolation::kLinear, {}, {}};
  Track chest{Channel::kTranslation, joint_named(character, "chest"), Interpolation::kLinear, {}, {}};
  const auto slope = [&](double time, const State& state) {
    return State(state[1], -k * state[0] - b * state[1] - bob(time, 2));
  };
  const double h = 1.0 / (rate * kSubsteps);
  State state = State::Zero();
  for (int step = 0; step <= 4 * rate * kSubsteps; ++step) {
    const double time = step * h;
    if (step % kSubsteps == 0) {
      add_key(hips, time, character.joints[hips.target].rest.translation + bob(time, 0) * Vec3::UnitY());
      add_key(chest, time, character.joints[chest.target].rest.translation + state[0] * Vec3::UnitY());
    }
    const State first = slope(time, state);
    const State second = slope(time + h / 2, state + h / 2 * first);
    const State third = slope(time + h / 2, state + h / 2 * second);
    state += h / 6 * (first + 2 * second + 2 * third + slope(time + h, state + h * third));
  }
  character.clips = {{"bob", {hips, chest}}};
  return character;
}

}  // namespace pegbar::testing
