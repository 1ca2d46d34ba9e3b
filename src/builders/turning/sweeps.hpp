#pragma once

#include "builders/rigging/skeleton.hpp"
#include "builders/turning/patches.hpp"
#include "builders/turning/stance.hpp"

namespace pegbar::builders {

/// For each troupe its joint, centre, axes and broadside, in the figure's space.
std::vector<TurningPart> measure_troupes(const Turnaround& turnaround, const Figure& figure, const Skeleton& skeleton,
                                         Method method);

/// Which course of which passage.
struct Leg {
  int troupe = 0;
  int station = 0;  ///< That the passage starts from.
  int end = 0;
};

/// In the figure's space, and with no texture or skin yet.
Sweep sweep_of(const PicturePatch& patch, const Leg& leg, const TurningPart& body, const Turnaround& turnaround,
               const Stances& stances, const Figure& figure);

}  // namespace pegbar::builders
