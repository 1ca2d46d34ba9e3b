#pragma once

#include "builders/turning/passage.hpp"

namespace pegbar::builders {

/// Gives the ends of a troupe's passage what is known to be the same in both: the hints' landmarks and shared regions,
/// and the middles of the decals that are alike in both.
void mark_ends(const Turnaround& turnaround, const Figure& figure, int troupe, int station,
               std::array<PassageEnd, 2>& ends);

/// Throws InputError if a shared region is not marked in two neighbouring views that have its part.
void check_shared_regions(const Turnaround& turnaround, const Figure& figure);

}  // namespace pegbar::builders
