#pragma once

#include "image/image.hpp"

namespace pegbar::paint {

/// A square that repeats, with a mean of a half and a deviation of a sixth.
struct Pattern {
  int side_bits = 0;
  cv::Mat4b quads;  ///< From `image::quads_of`.
};

/// The paper's height. Its finest features are several texels across, so it can slide under pixels without sparkling.
const Pattern& tooth();

/// Slow changes, over eight texels and more: how the paper cockles, and how the brush's load varies.
const Pattern& cloud();

/// Crossing threads, along which water creeps.
const Pattern& fibres();

}  // namespace pegbar::paint
