#pragma once

#include <array>
#include <vector>

#include "builders/options.hpp"
#include "builders/turning/look.hpp"

namespace pegbar::builders {

/// A shell's vertices at one angle, on the agreed plane.
struct Key {
  std::vector<Vec2> points;
  std::vector<float> depths;  ///< Toward the camera.
  /// From kFullPitch above and below, the heights on the camera's plane. Empty for flat parts, and at
  /// the far end, where the drawing has gone.
  std::array<std::vector<float>, 2> pitched = {};
};

/// One shell's way to its neighbour's angle.
struct Course {
  std::vector<Key> keys;      ///< Evenly spaced, from its own angle.
  std::vector<Vec2> reaches;  ///< As in Sweep.
};

/// One end of a passage.
struct PassageEnd {
  const Shell* shell = nullptr;  ///< It may be empty.
  Heading heading;
  std::vector<Vec2> marks = {};  ///< On its agreed plane; each is the same place as that of the other end.
  /// If the hints give them, the vertices that the other end shows too.
  std::vector<bool> shared = {};
};

struct PassageOptions {
  Method method = Method::kBillboard;
  float span = 0;  ///< Degrees from the first end to the second.
  int steps = 2;   ///< Between keys; even.
  float fade = 1;  ///< As in Turning.
  float lag = 0;   ///< Degrees by which the part's face turns less than the camera.
};

Lag find_lag(const std::array<PassageEnd, 2>& ends, float span);

/// How a troupe turns from one drawing into the next. The course of an empty shell is empty.
std::array<Course, 2> plan_passage(const std::array<PassageEnd, 2>& ends, const PassageOptions& options);

}  // namespace pegbar::builders
