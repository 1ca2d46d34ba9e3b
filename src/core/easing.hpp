#pragma once

#include <span>
#include <vector>

#include "core/math.hpp"

namespace pegbar {

/// The y of a chain of cubic Béziers where its x, which must not fall, is `x`. `inner` holds the points between the
/// chain's ends: two handles, then a knot and two more for each further curve. With none it is a straight line. If
/// there are `chords`, that many straight pieces stand for each curve.
float bezier_at(const Vec2& from, std::span<const Vec2> inner, const Vec2& to, float x, int chords = 0);

/// The pace of a move from one key to the next.
struct Easing {
  bool stepped = false;            ///< Nothing moves until the next key.
  std::vector<Vec2> handles = {};  ///< From (0, 0) to (1, 1), as `bezier_at` takes them.

  /// The share of the move that is done at this share of its time.
  [[nodiscard]] float operator()(float share) const {
    if (share >= 1) return 1;
    return stepped || share <= 0 ? 0 : bezier_at(Vec2::Zero(), handles, Vec2::Ones(), share);
  }
};

}  // namespace pegbar
