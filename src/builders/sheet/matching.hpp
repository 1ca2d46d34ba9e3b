#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// Adds the views to the sheet, and finds which of their drawings are of one part: by name or, where names change,
/// are missing or are mixed up, by the heights and colours that a turn leaves the same. The first view's spelling
/// names each part. Throws InputError past the limit on parts.
void match_parts(const std::vector<ViewDraft>& views, ModelSheet& sheet);

}  // namespace pegbar::builders
