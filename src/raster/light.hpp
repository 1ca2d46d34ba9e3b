#pragma once

#include "raster/light_field.hpp"
#include "raster/varyings.hpp"

/// The work of lighting, a vector of points at a time.
namespace pegbar::raster {

/// Finds the slack, the shadows and the rough occlusion of a row of nodes.
void light_nodes(LightField& field, int row);

/// Averages a row's values with those of the nodes on the same surface, `stride` and twice that to either side.
void smooth_nodes(const LightField& field, int row, int stride, const cv::Mat1f& from, cv::Mat1f& to);

/// Lights and fogs the colours of a facet's fragments.
void light_fragments(const LightField& field, const Facet& facet, const Varyings& varyings, cv::Point tile_origin,
                     Fragments& fragments);

/// Paint on a plane, which takes a light's colour whichever way it faces.
struct FlatSurface {
  Plane depth;
  Vec3 normal;
  Response response;
};

/// Lights and fogs some rows of a tile of premultiplied pixels, which are aligned for any vector.
void light_tile(const LightField& field, const FlatSurface& surface, cv::Point tile_origin, cv::Range rows,
                PackedColour* pixels);

/// The same for one colour, with no shadows.
PackedColour lit_colour(const LightField& field, const Vec3& pixel_and_depth, PackedColour colour);

}  // namespace pegbar::raster
