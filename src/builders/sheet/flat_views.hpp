#pragma once

#include <vector>

#include "model/artwork.hpp"
#include "model/hints.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// Whether a group is one flat picture: a single layer, or only paper and coats of paint.
bool is_flat(const Layer& view);

/// Finds the figures in flat pictures, tells their angles and divides them into parts.
void add_flat_views(ModelSheet& sheet, const std::vector<Layer>& pictures, const Hints& hints);

}  // namespace pegbar::builders
