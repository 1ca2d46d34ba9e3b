#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

/// Choosing among drawings of one view: a preview beside its layers, a PNG beside its SVG, another pose.
namespace pegbar::builders {

/// Leaves out those that their names give away.
void drop_duplicates(std::vector<ViewDraft>& views, const Hints& hints, std::vector<Ignored>& ignored);

/// Leaves one view for each yaw, by rising yaw, and names them. A flat figure with no yaw is left out, with a warning.
/// Throws InputError if a layered view has no yaw, or the same as another.
void choose_views(std::vector<ViewDraft>& views, const Hints& hints, std::vector<Ignored>& ignored);

}  // namespace pegbar::builders
