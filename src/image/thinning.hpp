#pragma once

#include "image/centre_lines.hpp"

namespace pegbar::image {

/// Wears shapes down to lines one pixel wide, keeping their ends and holes. The mask's border must be clear.
void thin(Mask& mask);

/// Follows a thinned mask from pixel to pixel. `radii` are half the widths that the shapes had: a twig or a link
/// between junctions that is no longer than the line is wide comes of the thinning, and is left out.
std::vector<Line> trace(const Mask& thinned, const cv::Mat1f& radii);

}  // namespace pegbar::image
