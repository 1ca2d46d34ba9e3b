#pragma once

#include "motion/sketch/outline/flesh.hpp"
#include "motion/sketch/outline/region.hpp"

namespace pegbar::motion::sketch {

/// The posed flesh as the camera sees it.
struct Silhouette {
  Mask covered;
  std::vector<Feature> rim;  ///< Points of the surface along its edge, about a pixel apart.
};

/// Of the flesh that follows the `shown` nodes.
Silhouette silhouette_of(const Flesh& flesh, const std::vector<bool>& shown, const Frames& frames, const Grid& grid);

}  // namespace pegbar::motion::sketch
