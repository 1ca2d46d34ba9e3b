#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math.hpp"

/// Filters over a value for each frame, which may be a number or a vector.
namespace pegbar::motion {

/// A Gaussian blur whose deviation is `spread` frames. It carries each end's slope on, so the ends do not move.
template <class Value>
std::vector<Value> smoothed(const std::vector<Value>& values, float spread) {
  const int last = count(values) - 1;
  const int radius = std::min(static_cast<int>(std::min(3 * spread, 1000.0F)), last);
  if (radius < 1) return values;
  std::vector<float> weights(radius + 1);
  float total = -1;
  for (int k = 0; k <= radius; ++k)
    total += 2 * (weights[k] = std::exp(-0.5F * square(static_cast<float>(k) / spread)));
  const auto at = [&](int frame) -> Value {
    const int end = std::clamp(frame, 0, last);
    return end == frame ? values[frame] : Value(2 * values[end] - values[2 * end - frame]);
  };
  std::vector<Value> result = values;
  for (int frame = 0; frame <= last; ++frame) {
    for (int k = 1; k <= radius; ++k) result[frame] += weights[k] * (at(frame - k) + at(frame + k));
    result[frame] /= total;
  }
  return result;
}

/// The change for each frame, by central differences.
template <class Value>
std::vector<Value> slopes(const std::vector<Value>& values) {
  std::vector<Value> result = values;
  for (int frame = 0; frame < count(values); ++frame) {
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, count(values) - 1);
    result[frame] = (values[after] - values[before]) / static_cast<float>(std::max(after - before, 1));
  }
  return result;
}

/// The values where their trust is a half or more, joined by straight lines, and level before the first of those and
/// after the last. If none is trusted they are all `otherwise`.
template <class Value>
std::vector<Value> bridged(const std::vector<Value>& values, const std::vector<float>& trust, const Value& otherwise) {
  std::vector<Value> result(values.size(), otherwise);
  int known = -1;
  for (int frame = 0; frame < count(values); ++frame) {
    if (trust[frame] < 0.5F) continue;
    for (int between = known + 1; between <= frame; ++between) {
      const float share = static_cast<float>(frame - between) / static_cast<float>(frame - known);
      result[between] = values[frame] + share * (values[known < 0 ? frame : known] - values[frame]);
    }
    known = frame;
  }
  if (known >= 0) std::fill(result.begin() + known, result.end(), values[known]);
  return result;
}

/// The value where it is small, and never past the limit either way.
inline float softly_within(float limit, float value) {
  return limit * std::tanh(value / limit);
}

/// The least share from 0 to 1, to within a hundredth, that is enough; 1 if none is.
float least_share(const auto& is_enough) {
  float share = 1;
  for (int halving = 1; halving <= 7; ++halving) {
    const float less = share - std::ldexp(1.0F, -halving);
    if (is_enough(less)) share = less;
  }
  return share;
}

/// A smooth curve that is nowhere below the values, and leaves them only within `radius` frames of a rise.
inline std::vector<float> envelope(const std::vector<float>& values, int radius) {
  const auto window = [&](const std::vector<float>& all, int frame, int step) {
    return all[std::clamp(frame + step, 0, count(all) - 1)];
  };
  std::vector<float> peaks = values;
  std::vector<float> result(values.size());
  for (int frame = 0; frame < count(values); ++frame) {
    for (int step = -radius; step <= radius; ++step) peaks[frame] = std::max(peaks[frame], window(values, frame, step));
  }
  for (int frame = 0; frame < count(values); ++frame) {
    for (int step = -radius; step <= radius; ++step) {
      result[frame] += static_cast<float>(radius + 1 - std::abs(step)) * window(peaks, frame, step);
    }
    result[frame] /= square(static_cast<float>(radius + 1));
  }
  return result;
}

}  // namespace pegbar::motion
