#pragma once

#include <vector>

#include "model/artwork.hpp"

namespace pegbar::builders {

/// The visible layers as the painting program shows them, on transparency, with whatever lies off the canvas.
/// Throws InputError if they are spread over more pixels than the limit.
Cel flatten(const std::vector<Layer>& layers);

/// The same within `window`, which the result fills exactly.
Cel flatten(const std::vector<Layer>& layers, const cv::Rect& window);

/// The same tree without masks or clipping, and looking the same: a mask is applied to the paint under it, and a
/// visible clipped layer is merged into its base or, if that is a group, into each layer of it. A hidden clipped layer
/// stays, cut to its base, since it may be an alternate drawing. A speck far from the rest of a large layer goes.
std::vector<Layer> settle_layers(std::vector<Layer> layers);

}  // namespace pegbar::builders
