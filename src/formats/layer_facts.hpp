#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "core/files.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

/// What OpenRaster, Krita and SVG files say alike about their layers.
namespace pegbar::formats {

/// Throws InputError if it is not well formed. Entities are not expanded, so no other file is read.
pugi::xml_document parse_layer_list(ByteView xml);

/// By CSS's, OpenRaster's or Krita's name for it. One that is not known is normal, with a warning about `layer`.
LayerBlend blend_named(std::string_view mode, const std::string& layer, std::vector<std::string>& warnings);

/// A number from 0 to `opaque`, with a decimal point or comma, or a percentage. Anything else is 1.
float opacity_from(std::string_view text, float opaque = 1);

/// Krita's inherited alpha and OpenRaster's `src-atop` show a layer on all that is under it in its group. This takes
/// the `clipped` layers in that sense, and gives a copy to each layer that they show on.
void clip_to_all_below(std::vector<Layer>& layers, ArtBudget& budget, std::vector<std::string>& warnings);

}  // namespace pegbar::formats
