#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// A view's painted layers, the farthest first, each named for its part. Hidden ones are among them, since they may be
/// alternate drawings. What is left out is added to `ignored`.
std::vector<Leaf> leaves_of(const ViewDraft& view, const Hints& hints, std::vector<Ignored>& ignored);

}  // namespace pegbar::builders
