#pragma once

#include <vector>

#include "image/cel.hpp"

namespace pegbar::builders {

/// One part of a flat figure. The masks are of `box`, which is in the pixels of the figure's cel.
struct PartCut {
  cv::Rect box;
  Mask shape;
  Mask own;                        ///< Where it shows.
  Mask hidden;                     ///< Where another part lies over it. In what is left the two are one surface.
  bool upright = true;             ///< Its stripes run along the rows.
  std::vector<Pixel> row_colours;  ///< If any, for each row of the box: the paint to use if none of it shows there.
};

/// Pixels that take in an ink line of the figure, with its soft edge.
float line_width(const Cel& figure);

/// The part on transparency. Its own paint is carried over what is hidden, so that a belt or a stripe goes on.
Cel cut_out(const Cel& figure, const PartCut& cut);

}  // namespace pegbar::builders
