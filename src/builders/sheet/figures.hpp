#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// The leaves of each figure, in reading order, where several lie side by side on their canvas; otherwise all as one.
/// A layer that has paint in several is cut between them.
std::vector<std::vector<Leaf>> split_figures(std::vector<Leaf> leaves);

}  // namespace pegbar::builders
