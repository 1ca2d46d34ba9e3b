#pragma once

#include "image/image.hpp"

namespace pegbar::image {

/// Each texel with those to its right, below it and at its corner, so that one load serves a bilinear lookup. The
/// picture repeats.
cv::Mat4b quads_of(const Mask& picture);

}  // namespace pegbar::image
