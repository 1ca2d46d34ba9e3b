#pragma once

#include <optional>
#include <vector>

#include "image/cel.hpp"

namespace pegbar::builders {

/// One drawing of a character, and what its name or its layers' names say of its angle.
struct AngleClue {
  Cel figure;                 ///< Flattened, on transparency.
  std::optional<float> yaw;   ///< If it is settled.
  std::optional<float> turn;  ///< Otherwise about how far it has turned from the front, either way: 90 for `side`.
};

/// The yaw of each drawing of one character, from 0 up to 360, or nothing where the drawings do not tell. Two drawings
/// from one angle, such as two poses, get the same yaw.
std::vector<std::optional<float>> tell_angles(const std::vector<AngleClue>& clues);

}  // namespace pegbar::builders
