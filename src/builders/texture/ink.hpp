#pragma once

#include "builders/figure/figure.hpp"

namespace pegbar::builders {

/// The line round the parts, with its width in plane units; a width of 0 if they have none.
Ink measure_ink(const Figure& figure);

struct Colours {
  Image pixels;
  bool all_ink = false;  ///< The drawing is a mere line, as cloth is edge on, and says nothing of the colour.
};

/// A drawing's colours with the outline painted out and the colour just inside it carried on to the picture's edge,
/// so that no ink and no fringe can land on the side of the model. Opaque, and the size of the cel.
Colours without_outline(const PartDrawing& drawing, const Ink& ink);

}  // namespace pegbar::builders
