#pragma once

#include <array>
#include <vector>

#include "core/math.hpp"

namespace pegbar::geometry::unwrapping {

/// A flat shape, as the segments of its border in any order.
using Piece = std::vector<std::array<Vec2, 2>>;

/// A move that takes whole coordinates to whole coordinates.
struct Placement {
  int quarter_turns = 0;
  Vec2 shift = Vec2::Zero();

  [[nodiscard]] Vec2 operator()(Vec2 point) const {
    for (int turn = 0; turn < quarter_turns; ++turn) point = Vec2(-point.y(), point.x());
    return point + shift;
  }
};

struct Packing {
  Eigen::Vector2i size = Eigen::Vector2i::Zero();
  std::vector<Placement> placements;  ///< For each piece.
};

/// Packs the pieces into a small and roughly square sheet, `gutter` apart and that far from its edge.
/// The sheet is no wider than `widest`, unless one piece is.
Packing pack(const std::vector<Piece>& pieces, int gutter, int widest);

}  // namespace pegbar::geometry::unwrapping
