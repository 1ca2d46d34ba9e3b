#pragma once

#include <string>
#include <vector>

#include "model/artwork.hpp"
#include "model/hints.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// Whether the hints say to leave out a layer or group of this name.
bool is_ignored(const std::string& name, const Hints& hints);

/// One drawing for each part in a view's layers, the farthest first. Layers that share a name, coats of paint and
/// blended layers are merged into their part. What is left out is added to `ignored`.
std::vector<NamedCel> parts_in(const Layer& view, const Hints& hints, std::vector<Ignored>& ignored);

}  // namespace pegbar::builders
