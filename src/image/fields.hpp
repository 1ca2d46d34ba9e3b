#pragma once

#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::image {

/// Pixels to the edge of an anti-aliased shape, positive inside, to a fraction of a pixel.
cv::Mat1f signed_distance(const Mask& coverage);

/// Pixels from each pixel of a mask to the nearest one outside it, or beyond the picture's edge.
cv::Mat1f depth_within(const Mask& mask);

/// Pixels from each pixel to the nearest one of a mask.
cv::Mat1f distance_from(const Mask& mask);

/// With all that is within `reach` pixels of it; a negative reach wears it down.
Mask swollen(const Mask& mask, float reach);

/// Solves Laplace(p) = -1 inside a shape given by its signed distance, with p = 0 on its edge and outside.
/// Where `open` is set just outside the edge, the shape is taken to run on, and p hardly falls toward it.
cv::Mat1f poisson_bulge(const cv::Mat1f& distance, const Mask& open);

/// Gives every pixel outside `known` the colour of the nearest one inside it. Does nothing if none is known.
void spread_colour(Image& image, const Mask& known);

/// The edges of a shape and of its holes, from its signed distance, with a point about every `spacing` pixels.
std::vector<std::vector<Vec2>> outlines(const cv::Mat1f& distance, float spacing);

/// The direction in which a distance field rises, of unit length where it has one.
Vec2 inward(const cv::Mat1f& distance, const Vec2& point);

}  // namespace pegbar::image
