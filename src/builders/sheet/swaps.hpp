#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

/// Alternate drawings: a mouth chart, other hands, blinks.
namespace pegbar::builders {

/// Where several drawings of one part are visible at once, as loose files must be, hides all but the plainest.
void hide_variants(std::vector<Leaf>& leaves);

/// Gives each hidden leaf to the part that it is another drawing of, or adds it to `ignored`.
void add_alternates(std::vector<PartDraft>& parts, const std::vector<Leaf>& leaves, std::vector<Ignored>& ignored);

/// The picture's left and right of a part, cut at this column, each with its share of the alternates.
std::vector<PartDraft> cut_in_two(const PartDraft& part, int column);

}  // namespace pegbar::builders
