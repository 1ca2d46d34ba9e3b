#pragma once

#include <filesystem>
#include <vector>

#include "model/sketch.hpp"

namespace pegbar::formats {

/// The lines of an SVG or a PNG, of which there may be none. Throws InputError, naming the file.
Sketch read_sketch(const std::filesystem::path& file);

/// A folder's SVGs and PNGs, with `2` before `10`. A PNG with the same name as an SVG is taken for its export, and is
/// left out. Throws InputError, naming the folder, if there are none or too many.
std::vector<std::filesystem::path> storyboard_pages(const std::filesystem::path& folder, bool takes_pictures = true);

}  // namespace pegbar::formats
