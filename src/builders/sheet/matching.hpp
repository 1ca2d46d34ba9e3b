#pragma once

#include <string>
#include <vector>

#include "builders/sheet/view_layers.hpp"

namespace pegbar::builders {

/// Takes off the names whatever a view's layers have only from being that view's: the `copy` that a paint program
/// adds, and the view's own name if nearly all of them carry it.
void strip_view_marks(std::vector<NamedCel>& parts, const std::string& view_name);

/// Gives a drawing whose name is new the name of a part that this view lacks, if it has that part's heights and
/// colour. Without this, one renamed layer would grow a second torso.
void match_renamed(std::vector<NamedCel>& parts, float yaw, const ModelSheet& sheet);

/// Makes two parts of a layer that holds both arms or both legs.
void split_pairs(ModelSheet& sheet);

}  // namespace pegbar::builders
