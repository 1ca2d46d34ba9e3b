#include "builders/flat/angles.hpp"

#include "core/lists.hpp"

namespace pegbar::builders {

std::vector<std::optional<float>> tell_angles(const std::vector<AngleClue>& clues) {
  return mapped(clues, [](const AngleClue& clue) { return clue.yaw; });
}

}  // namespace pegbar::builders
