#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// Gives each view its yaw: by the hints, by its name unless its parts plainly face the other way, by its parts, or
/// by its picture. A view whose angle cannot be told keeps none.
void settle_yaws(std::vector<ViewDraft>& views, const Hints& hints);

/// Its parts, stacked.
Cel picture_of(const ViewDraft& view);

}  // namespace pegbar::builders
