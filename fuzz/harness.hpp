#pragma once

#include <cstdlib>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

namespace pegbar::fuzz {

/// What the rest of the program relies on.
inline void check(const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) {
    const bool is_sound =
        layer.opacity >= 0 && layer.opacity <= 1 && (layer.is_group ? layer.cel.empty() : layer.children.empty());
    if (!is_sound) std::abort();
    check(layer.children);
  }
}

/// Calls `read` with a budget that is nearly spent, so that any large allocation or long run is one that it missed.
/// An InputError is the only failure allowed.
template <class Read>
void attempt(const Read& read) {
  constexpr int kRow = 1000;
  constexpr int kPaintedRows = 250;
  constexpr int kStoredRows = 8000;
  formats::ArtBudget budget;
  budget.count_painted({kRow, limits::kArtPixels / kRow - kPaintedRows});
  budget.count_stored({kRow, limits::kStoredPixels / kRow - kStoredRows});
  try {
    with_threads(1, [&] { read(budget); });
  } catch (const InputError&) {
    return;
  }
}

}  // namespace pegbar::fuzz
