#pragma once

#include "core/files.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads a Krita file, and no other that it names. Throws InputError if it is damaged or past the limits.
Artwork read_kra(ByteView file, ArtBudget& budget);

}  // namespace pegbar::formats
