#pragma once

#include "builders/figure/figure.hpp"
#include "model/puppet_plan.hpp"

namespace pegbar::builders {

/// Cuts each drawing of a view at its part's bends, into pieces with round ends that overlap, and gives the pins
/// between them. They are named as the joints of a solid limb are: `arm.L`, `arm_2.L`, `hand.L`.
std::vector<PlannedPin> cut_at_bends(ModelSheet& sheet, int view, const Figure& figure);

}  // namespace pegbar::builders
