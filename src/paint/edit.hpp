#pragma once

#include <set>

#include "paint/trace.hpp"

namespace pegbar::paint {

/// Moves what an edit selects, given the identities that its ids stand for. What is near a lasso, or joined to a chosen
/// stroke, gives a little too, so strokes that met still meet.
void apply_edit(const PoseEdit& edit, const std::set<int>& identities, Traces& traces);

}  // namespace pegbar::paint
