#pragma once

#include <string>
#include <vector>

#include "builders/sheet/draft.hpp"

/// What an artist keeps in a file that is not the character.
namespace pegbar::builders {

/// Why a layer or group of this name is left out; empty if it is not. `shared` are meanings that its siblings all
/// have too, and that so say nothing of it: a guide dog has a `guide head`.
std::string reason_in_name(const std::string& name, const std::set<std::string>& shared = {});

/// Whether it covers the whole of its canvas.
bool is_paper(const Cel& cel, const cv::Size& canvas);

/// Takes out paper, guide lines, sketches, swatches and notes that no name gave away.
void remove_aids(std::vector<Leaf>& leaves, std::vector<Ignored>& ignored);

}  // namespace pegbar::builders
