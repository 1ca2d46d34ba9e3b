#pragma once

#include "core/files.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats {

/// Reads a Photoshop document, PSD or PSB. One without layers gives its picture as a nameless layer. What cannot be
/// honoured is named in the warnings. Throws InputError if the file is damaged or past the budget.
Artwork read_psd(ByteView file, ArtBudget& budget);

/// The flat picture that the saving program stored beside the layers, at the size of the canvas. Some store a blank.
Image read_psd_picture(ByteView file, ArtBudget& budget);

}  // namespace pegbar::formats
