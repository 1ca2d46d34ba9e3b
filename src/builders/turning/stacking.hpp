#pragma once

#include "builders/turning/turnaround.hpp"

namespace pegbar::builders {

/// Fills in a table's yaws, rivals, soft depth and each part's depths, in the figure's units. It has a part for each
/// layer. At a station the layers that overlap are as the artist stacked them; midway, depth decides
/// between those that the two stations stack differently.
void stack_layers(const Turnaround& turnaround, const Figure& figure, Turning& turning);

}  // namespace pegbar::builders
