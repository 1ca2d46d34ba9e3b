#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "builders/shape/forms.hpp"

namespace pegbar::builders {

/// A picture to be cast on a part from one heading.
struct Source {
  PartDrawing drawing;  ///< Its cel holds the colours, ready to sample anywhere.
  float favour = 1;     ///< Over 1 for the views that must match best; under 1 for guesses.
  bool leads = false;   ///< Its features must all show; the front view has the face.
  Image far_side = {};  ///< If this one's far side is a guess: that guess, which it fades into at its rim.
  bool is_decal = false;
};

/// For each part: its own drawings, and stand-ins for the sides that they leave unseen.
std::vector<std::vector<Source>> sources_for(const Figure& figure, const std::vector<PartShape>& shapes,
                                             const Ink& ink);

}  // namespace pegbar::builders
