#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// Whether the visible leaves are stages of painting one picture, and not its parts: a single layer, or line, colour
/// and shading for the whole figure, with no limb on a layer of its own.
bool is_one_picture(const std::vector<Leaf>& leaves);

/// Those leaves as one `body`, and over it the features that have layers of their own.
std::vector<PartDraft> picture_parts(const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored);

/// A part for each visible leaf that is one, the farthest first, with its line, colour and shading painted in. Twins
/// may still share a name.
std::vector<PartDraft> layered_parts(const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored);

}  // namespace pegbar::builders
