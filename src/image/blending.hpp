#pragma once

#include "image/cel.hpp"

namespace pegbar::image {

struct Laying {
  LayerBlend blend = LayerBlend::kNormal;
  float opacity = 1;
  bool keeps_alpha = false;  ///< Only recolour, or erase, what is already there.
};

/// Paints `top` into the pixels of `under` where the two overlap, by the W3C's rule for compositing: where nothing is
/// under it, paint of any mode keeps its own colour.
void lay(Cel& under, const Cel& top, const Laying& laying);

}  // namespace pegbar::image
