#pragma once

#include "raster/facets.hpp"

namespace pegbar::raster {

/// Gives each of the facet's fragments its colour: opaque unless the batch is blended, and 0 where it is cut out.
void shade(const Facet& facet, cv::Point tile_origin, Fragments& fragments);

}  // namespace pegbar::raster
