#include "motion/spring/spring.hpp"

#include <complex>

namespace pegbar::motion {
namespace {

using Eigen::Matrix2d;
using State = Eigen::Vector2d;  // Place and speed.

/// Carries the free spring's state forward by that long.
Matrix2d transition(const Spring& spring, double seconds) {
  const double decay = spring.damping * spring.frequency;
  const double stiffness = spring.frequency * spring.frequency;
  // Imaginary if the spring rings. The nudge parts the two roots where damping is critical.
  const std::complex<double> spread = std::sqrt(std::complex(decay * decay - stiffness, 1e-12 * stiffness));
  const std::complex<double> slow = std::exp((spread - decay) * seconds);
  const std::complex<double> fast = std::exp((-spread - decay) * seconds);
  const double even = (slow + fast).real() / 2;
  const double odd = ((slow - fast) / spread).real() / 2;
  Matrix2d matrix;
  matrix << even + decay * odd, odd, -stiffness * odd, even - decay * odd;
  return matrix;
}

}  // namespace

Curves respond(const Spring& spring, const Curves& rest, const Beat& beat) {
  const auto rows = static_cast<int>(rest.rows());
  const Matrix2d step = transition(spring, 1 / beat.rate);
  const double delay = 2 * spring.damping / spring.frequency;
  const auto settling = static_cast<int>(std::min<double>(1 + beat.rate / spring.frequency, rows));
  Curves places = rest;
  for (int column = 0; column < rest.cols() && rows > 1; ++column) {
    const auto run_from = [&](State state) {
      places(0, column) = state[0];
      for (int row = 1; row < rows; ++row) {
        // The mass can trail a steady ramp by a fixed delay. Whatever it does besides is free motion.
        const double speed = (rest(row, column) - rest(row - 1, column)) * beat.rate;
        const auto trailing = [&](int at) { return State(rest(at, column) - delay * speed, speed); };
        state = trailing(row) + step * (state - trailing(row - 1));
        places(row, column) = state[0];
      }
      return state;
    };
    if (beat.loops) {
      const Matrix2d lap = transition(spring, (rows - 1) / beat.rate);
      run_from((Matrix2d::Identity() - lap).inverse() * run_from(State::Zero()));
    } else {
      run_from(State(rest.col(column).head(settling).mean(), 0));
    }
  }
  return places;
}

Curves free_motions(const Spring& spring, int frames, double rate) {
  const Matrix2d step = transition(spring, 1 / rate);
  Matrix2d states = State(1, spring.frequency).asDiagonal();
  Curves motions = Curves::Zero(frames, 2);
  // Stopping early keeps clear of denormal numbers, which are slow.
  for (int frame = 0; frame < frames && states.norm() > 1e-30; ++frame) {
    motions(frame, 0) = states(0, 0);
    motions(frame, 1) = states(0, 1);
    states = step * states;
  }
  return motions;
}

}  // namespace pegbar::motion
