#pragma once

#include <span>

#include "builders/turning/passage.hpp"

namespace pegbar::builders {

/// Sets the reaches of two courses that have their keys. The second drawing comes in from the right and the first goes
/// out at the left, and the line between them is `seam` when the turn is half made. So no outline shows twice, as it
/// would in a dissolve.
void hand_over(const std::array<PassageEnd, 2>& ends, std::span<const float> seam, const Lattice& lattice,
               const PassageOptions& options, std::array<Course, 2>& courses);

}  // namespace pegbar::builders
