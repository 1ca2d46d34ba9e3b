#pragma once

#include <span>
#include <vector>

#include "motion/sketch/ink.hpp"

namespace pegbar::motion::sketch {

/// Like half the square of `deviations` near zero, but forgiving of a few that are far out.
inline float robust(float deviations) {
  return 4 * std::log1p(square(deviations) / 8);
}

/// Where a stroke ends, turns or meets another. The straight piece up to the stroke's next knot has the same index.
struct Knot {
  Vec2 at;
  int stroke = 0;
  int sample = 0;
  bool first = false;  ///< Of its stroke.
  bool last = false;
  bool fork = false;  ///< Three or more lines meet here, so that it tells nothing of a joint.

  [[nodiscard]] bool is_end() const { return first || last; }
};

/// A way along the ink, over any number of strokes, that may be one limb or the spine.
struct Trail {
  struct Step {
    int from;  ///< Neighbouring knots of a stroke.
    int to;

    [[nodiscard]] int piece() const { return std::min(from, to); }
  };

  std::vector<Step> steps;
  float length = 0;
  float turning = 0;  ///< Radians, either way.
  float cost = 0;     ///< Of its gaps, and of starting, stopping or changing stroke in the middle of one.
};

/// The ink as straight pieces, and the likelier trails over them.
struct TrailMap {
  struct Overlap {
    int piece;
    float share;  ///< Of that piece.
  };

  std::vector<Knot> knots;
  bool merged = false;         ///< Strokes meet exactly, three at a time, as when they are found in a picture.
  std::vector<float> lengths;  ///< Of each piece; 0 at the last knot of a stroke.
  std::vector<float>
      worths;  ///< For each piece, from 0 to 1: how unlike a stray its stroke is, by what its ends touch.
  std::vector<std::vector<Overlap>> overlaps;  ///< For each piece, the others that run along it.
  std::vector<std::vector<Trail>> trails;      ///< By the knot that they start from.
};

TrailMap map_trails(const Ink& ink);

/// The ink along one step, in its direction.
Stroke ink_of(const Ink& ink, const TrailMap& map, const Trail::Step& step);

}  // namespace pegbar::motion::sketch
