#pragma once

#include "formats/drawing.hpp"

namespace pegbar::ops {

/// Whether it is named as a drawing's file, a folder of keys or an SVG of them is.
bool holds_a_drawing(const std::filesystem::path& path);

/// Any of those, redrawn in `medium` if that is given. Throws InputError, naming the file at fault.
formats::OpenedDrawing open_drawing(const std::filesystem::path& path, std::optional<Medium> medium = {});

/// Writes all of it or leaves the earlier file as it was. Throws InputError if that is one of its sources.
void save_drawing(const formats::OpenedDrawing& opened, const std::filesystem::path& file);

}  // namespace pegbar::ops
