#pragma once

#include "raster/facets.hpp"
#include "raster/light_field.hpp"

namespace pegbar::raster {

/// Gives each of the facet's fragments its colour: opaque unless the batch is blended, and 0 where it is cut out.
/// `field` is null if the scene has no lighting.
void shade(const Scene& scene, const LightField* field, const Facet& facet, cv::Point tile_origin,
           Fragments& fragments);

}  // namespace pegbar::raster
