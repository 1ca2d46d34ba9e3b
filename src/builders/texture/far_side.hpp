#pragma once

#include "image/image.hpp"

namespace pegbar::builders {

/// A guess at the side that a drawing does not show, from the colours that reach round its edge: the belt without its
/// buckle, and the hair without the face. `colours` have no outline, and their lines are `ink` pixels wide.
Image guess_far_side(const Image& colours, const Mask& coverage, float ink, bool is_head);

/// A smaller copy for where a surface slopes away, and any mark would be drawn out sideways into a streak. It keeps
/// only what is wide already.
Image calmed(const Image& colours, const Mask& coverage, float ink);

}  // namespace pegbar::builders
