#pragma once

#include <filesystem>

#include "model/drawing.hpp"

namespace pegbar::formats {

inline constexpr int kDrawingVersion = 1;

struct OpenedDrawing {
  Drawing drawing;
  std::vector<std::string> warnings;           ///< Each names its file.
  std::vector<std::filesystem::path> sources;  ///< Every file that was read.
};

/// Whether it is named like `NAME.drawing.json`.
bool names_a_drawing(const std::filesystem::path& file);

/// Whether it is a folder or an SVG.
bool names_svg_keys(const std::filesystem::path& path);

/// With the tips, SVGs and CSVs that it names. Throws InputError, naming the file at fault.
OpenedDrawing read_drawing(const std::filesystem::path& file);

/// A key for each SVG in a folder, or for each layer of one SVG, in paintbrush. Throws InputError, naming the file.
OpenedDrawing read_svg_keys(const std::filesystem::path& path);

/// The text of a file in `folder`, which reads back as the same drawing.
std::string drawing_text(const Drawing& drawing, const std::filesystem::path& folder);

}  // namespace pegbar::formats
