#pragma once

#include "builders/figure/figure.hpp"

namespace pegbar::builders {

/// A part with one of its alternate drawings in place of its own.
struct SwappedPart {
  FigurePart part;
  bool same_outline = false;  ///< Only the paint differs, as with another expression, so the part's shape serves.
};

/// `index` is the part's place in its figure.
SwappedPart swapped(const FigurePart& part, int index, const Swap& swap);

}  // namespace pegbar::builders
