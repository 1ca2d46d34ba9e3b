#pragma once

#include <cstdint>
#include <vector>

namespace pegbar::paint {

/// A pattern that repeats, with a mean of a half and a deviation of `kSpread`.
struct Pattern {
  static constexpr int kSideBits = 9;
  static constexpr int kSide = 1 << kSideBits;
  static constexpr float kSpread = 0.16F;

  /// Each holds a texel and those to its right, below it and at its corner, so that one load serves a lookup.
  std::vector<std::uint32_t> quads;
};

/// The paper's height. Its finest features are three texels across, so it can slide under pixels without sparkling.
const Pattern& tooth();

/// Slow changes, over eight texels and more: how the paper cockles, and how the brush's load varies.
const Pattern& cloud();

/// Crossing threads, along which water creeps.
const Pattern& fibres();

}  // namespace pegbar::paint
