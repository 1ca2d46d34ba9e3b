#pragma once

#include <vector>

#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// Divides one drawing, seen from `yaw`, into a trunk, a head and any number of limbs, by its outline and its inner
/// lines. A figure with nothing to bend is one part. `marked` are parts whose name and line the user gave: each takes
/// the place of the part of that name, or is added.
std::vector<FlatPart> find_parts(const Cel& figure, float yaw, const std::vector<FlatPart>& marked = {});

}  // namespace pegbar::builders
