#include "ops/drawing_file.hpp"

#include "core/files.hpp"
#include "model/medium.hpp"

namespace pegbar::ops {

bool holds_a_drawing(const std::filesystem::path& path) {
  return formats::names_a_drawing(path) || formats::names_svg_keys(path);
}

formats::OpenedDrawing open_drawing(const std::filesystem::path& path, std::optional<Medium> medium) {
  formats::OpenedDrawing opened =
      formats::names_svg_keys(path) ? formats::read_svg_keys(path) : formats::read_drawing(path);
  if (medium) redraw_in(*medium, opened.drawing);
  return opened;
}

void save_drawing(const formats::OpenedDrawing& opened, const std::filesystem::path& file) {
  for (const std::filesystem::path& source : opened.sources) check_spared(source, file);
  write_file(file, bytes_of(formats::drawing_text(opened.drawing, file.parent_path())));
}

}  // namespace pegbar::ops
