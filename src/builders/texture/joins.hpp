#pragma once

#include "builders/texture/sources.hpp"
#include "model/character.hpp"

namespace pegbar::builders {

/// Two solids meet where their surfaces cross, which is not where the one's drawing ends on the other's, so paint that
/// the artist took to be hidden comes to show. This gives it the colours that the view shows there.
/// `drawn` has the sources of each part that are its own drawings, with the outlines painted out.
void match_at_joins(const Figure& figure, const Ink& ink, std::vector<std::vector<Source>>& drawn);

}  // namespace pegbar::builders
