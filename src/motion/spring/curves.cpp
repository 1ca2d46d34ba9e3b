#include "motion/spring/curves.hpp"

#include <cmath>

#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

constexpr double kJitterSeconds = 0.03;  // Passes a footfall, and stops the tremor of capture above 10 Hz.
constexpr double kWidestFilter = 100;    // In frames; keeps the work linear at an absurd rate.

/// The row that stands for a frame, which may lie before the first or after the last.
int row_for(int frame, int rows, const Beat& beat) {
  if (!beat.loops) return std::clamp(frame, 0, rows - 1);
  if (frame >= 0 && frame < rows - 1) return frame;
  return (frame % (rows - 1) + rows - 1) % (rows - 1);
}

double frames_in(double seconds, const Beat& beat) {
  return std::min(seconds * beat.rate, kWidestFilter);
}

/// Runs a filter along each curve, carried on past its ends for `margin` frames: round the loop, or else level.
template <class Filter>
Curves filtered(Curves curves, const Beat& beat, int margin, const Filter& filter) {
  const auto rows = static_cast<int>(curves.rows());
  for (int column = 0; column < curves.cols(); ++column) {
    std::vector<float> values(rows + 2 * margin);
    for (int i = 0; i < count(values); ++i)
      values[i] = static_cast<float>(curves(row_for(i - margin, rows, beat), column));
    values = filter(values);
    for (int row = 0; row < rows; ++row) curves(row, column) = values[row + margin];
  }
  return curves;
}

/// Combines the step into each frame with the step out of it. An open end does as the frame next to it does.
Curves from_steps(const Curves& path, const Beat& beat, double before, double after) {
  const auto rows = static_cast<int>(path.rows());
  Curves result = Curves::Zero(rows, path.cols());
  if (rows < 3) return result;
  for (int column = 0; column < path.cols(); ++column) {
    const auto step = [&](int frame) {
      const int row = row_for(frame, rows, beat);
      return path(row + 1, column) - path(row, column);
    };
    for (int row = 0; row < rows; ++row) {
      const int frame = beat.loops ? row : std::clamp(row, 1, rows - 2);
      result(row, column) = before * step(frame - 1) + after * step(frame);
    }
  }
  // Differencing, and joining frames by lines, each blur by a sixth of a frame squared already.
  const double variance = kJitterSeconds * kJitterSeconds - 1 / (3 * beat.rate * beat.rate);
  result = smoothed(result, beat, std::sqrt(std::max(variance, 0.0)));
  // Near an open end the filter sees only one side, and a tremor would come through as a jolt.
  const int unsure = beat.loops ? 0 : std::min(static_cast<int>(frames_in(3 * kJitterSeconds, beat)), (rows - 1) / 2);
  for (int row = 0; row < unsure; ++row) {
    result.row(row) = result.row(unsure);
    result.row(rows - 1 - row) = result.row(rows - 1 - unsure);
  }
  return result;
}

}  // namespace

Beat beat_of(const Take& take) {
  return {take.rate, take.loops && take.frames.size() > 1};
}

Curves path_of(const Take& take, int joint, const Vec3& offset) {
  Curves path(count(take.frames), 3);
  for (int frame = 0; frame < count(take.frames); ++frame) {
    set_vector(path, frame, take.frames[frame].points[joint] + take.frames[frame].turns[joint] * offset);
  }
  return path;
}

Curves smoothed(const Curves& curves, const Beat& beat, double seconds) {
  const auto spread = static_cast<float>(frames_in(seconds, beat));
  return filtered(curves, beat, static_cast<int>(3 * spread),
                  [&](const std::vector<float>& values) { return smoothed(values, spread); });
}

Curves enveloped(const Curves& curves, const Beat& beat, double seconds) {
  const auto radius = static_cast<int>(frames_in(seconds, beat));
  const auto above = [&](const Curves& heights) {
    if (heights.isZero()) return heights;
    return filtered(heights, beat, 2 * radius,
                    [&](const std::vector<float>& values) { return envelope(values, radius); });
  };
  return above(curves.cwiseMax(0)) - above(-curves.cwiseMin(0));
}

Curves velocity_of(const Curves& path, const Beat& beat) {
  return from_steps(path, beat, beat.rate / 2, beat.rate / 2);
}

Curves acceleration_of(const Curves& path, const Beat& beat) {
  return from_steps(path, beat, -beat.rate * beat.rate, beat.rate * beat.rate);
}

}  // namespace pegbar::motion
