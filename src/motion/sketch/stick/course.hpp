#pragma once

#include <vector>

#include "motion/sketch/stick/labelling.hpp"

namespace pegbar::motion::sketch {

/// The cost of a bone that runs through the meeting of two strokes, where a joint usually is.
inline constexpr float kPassedBreak = 3.5F;

/// A trail as the places where a joint could be.
struct Course {
  struct Station {
    Vec2 at;

    bool is_break = false;
    float bend = 1;  ///< From 0 where the line runs straight on to 1 at a corner.
  };
  struct Chord {
    float length = 0;
    float sag = 0;  ///< How far the trail strays from it, in tolerances.
    float breaks = 0;
  };

  [[nodiscard]] const Chord& chord(int from, int to) const { return chords[to * count(stations) + from]; }

  std::vector<Station> stations;
  std::vector<Chord> chords;
};

/// With `to_ring`, it runs on to the middle of the head.
Course course_of(const StickFigure& figure, const Trail& trail, bool to_ring);

}  // namespace pegbar::motion::sketch
