#pragma once

#include <optional>
#include <vector>

#include "builders/flat/flat_part.hpp"

namespace pegbar::builders {

/// One part in one view.
struct CarriedPart {
  Cel cel;  ///< Empty if the view does not show it, or has it in another pose.
  float nearness = 0;
  std::optional<Vec2> joint;  ///< On the canvas, as is the tip; only where they tell of its depth.
  std::optional<Vec2> tip;
};

/// Finds the parts of the `key` figure in the others. `cels` are those parts whole, and none is empty. The result is by
/// view and then by part, with nothing for the key view.
std::vector<std::vector<CarriedPart>> carry_parts(const std::vector<Cel>& figures, const std::vector<float>& yaws,
                                                  int key, const std::vector<FlatPart>& parts,
                                                  const std::vector<Cel>& cels);

}  // namespace pegbar::builders
