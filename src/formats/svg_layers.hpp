#pragma once

#include "core/files.hpp"
#include "formats/art_budget.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats {

/// Whether it begins as XML or gzip does.
bool may_be_svg(ByteView file);

/// Paints each layer, named group and named shape by itself. A file that names nothing is one nameless layer. It reads
/// no other file than the pictures that it links to within `folder`. Throws InputError if it is not SVG, or is past
/// the limits.
Artwork read_svg_layers(ByteView file, const std::filesystem::path& folder, ArtBudget& budget);

/// The whole drawing, with its page as wide as `canvas`. It reads no other file, and throws as `read_svg_layers` does.
Cel paint_svg(ByteView file, cv::Size canvas, ArtBudget& budget, std::vector<std::string>& warnings);

}  // namespace pegbar::formats
