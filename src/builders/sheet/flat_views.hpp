#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// A view for each figure in a flat picture, each with the features that lie on it.
std::vector<ViewDraft> read_figures(const ViewDraft& picture, std::vector<Ignored>& ignored);

/// Leaves the views all flat or all layered, since a flat view has no parts to match. Two layered views are enough to
/// build from; a single one is flattened to go with the rest.
void make_one_kind(std::vector<ViewDraft>& views, std::vector<Ignored>& ignored);

/// The part that is a whole body with its limbs, or kNone if the artist has divided it.
int flat_body_of(const ModelSheet& sheet);

}  // namespace pegbar::builders
