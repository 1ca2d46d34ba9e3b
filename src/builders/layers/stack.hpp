#pragma once

#include <span>

#include "model/artwork.hpp"

namespace pegbar::builders {

/// How many layers the first and those clipped to it are. One that has no base under it shows as if it were not
/// clipped.
std::size_t clipping_run(std::span<const Layer> layers);

/// Holds all that a layer or group shows when it is visible.
cv::Rect paint_bounds(const Layer& layer);

/// Paints the visible layers into the pixels of `target`, as far as those reach.
void paint_stack(Cel& target, std::span<const Layer> layers);

/// The same for layers that are clipped to `target`, whose alpha therefore stays.
void paint_clipped(Cel& target, std::span<const Layer> layers);

/// What a layer or group shows by itself within `window`: masked, but at full opacity, and even if hidden. It may share
/// the layer's pixels.
Cel own_paint(const Layer& layer, const cv::Rect& window);

/// A copy with its alpha multiplied by the mask.
Cel masked(const Cel& cel, const LayerMask& mask);

}  // namespace pegbar::builders
