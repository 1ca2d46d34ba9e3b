#pragma once

#include "core/files.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads an OpenRaster file. Throws InputError if it is damaged or past the limits.
Artwork read_ora(ByteView file, ArtBudget& budget);

}  // namespace pegbar::formats
