#pragma once

#include "builders/turning/passage.hpp"
#include "builders/turning/stance.hpp"

namespace pegbar::builders {

/// A troupe's centre, axes and broadside, in the figure's space.
TurningPart measure_troupe(const Troupe& troupe, const Figure& figure);

/// Whether the views have a limb in poses of their own, which a clip must set aside.
bool is_reposed_limb(const Figure& figure, int part);

/// Which course of which passage.
struct Leg {
  int troupe = 0;
  int station = 0;  ///< That the passage starts from.
  int end = 0;
};

/// A sweep of the whole shell in the figure's space, with its morph targets and no triangles, texture or skin yet.
Sweep sweep_of(const Course& course, const Leg& leg, const TurningPart& body, const Turnaround& turnaround,
               const Stances& stances, const Figure& figure);

}  // namespace pegbar::builders
