#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// Finds the twins in each view, divides layers that hold both, and tells by where they lie which is the character's
/// left. Every part gets its stem and side, and a name of its own that does not belie that side.
void settle_sides(std::vector<ViewDraft>& views);

}  // namespace pegbar::builders
