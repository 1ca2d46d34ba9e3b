#pragma once

#include "core/math.hpp"
#include "model/artwork.hpp"

namespace pegbar::builders {

/// A dot that the artist put where a pin goes.
struct PivotMarker {
  std::string name;  ///< What its layer's name says besides `pivot`; empty if the layer has several dots.
  Vec2 at;           ///< On the canvas.
  float radius = 0;
  std::vector<std::string> groups;  ///< That its layer is in.
};

/// Takes out the layers of dots whose own or group's name starts with a word such as `pin` or `pivots`, hidden or not.
std::vector<PivotMarker> take_markers(Artwork& artwork);

}  // namespace pegbar::builders
