#pragma once

#include "image/image.hpp"

namespace pegbar::builders {

/// What to paint where a drawing does not show. Both pictures are in its cel's pixels.
struct FarSide {
  Image near;  ///< The drawing, calmed at its very rim, where each pixel would be drawn out into a streak.
  Image far;   ///< The colours that reach round its edge: the belt without its buckle, and the hair without the face.
};

/// `colours` have no outline, and `ink` is the width of their lines in pixels. On a head, hair covers most of the back.
FarSide guess_far_side(const Image& colours, const Mask& coverage, float ink, bool is_head);

}  // namespace pegbar::builders
