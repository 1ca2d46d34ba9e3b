#pragma once

#include <optional>

#include "formats/psd/colours.hpp"
#include "formats/psd/path.hpp"

namespace pegbar::formats::psd {

/// What a fill layer or a shape layer is painted with. Photoshop stores their pixels too, already cut to the shape,
/// except in deep files and in those that are saved without "maximise compatibility".
struct Fill {
  Descriptor content;
  Descriptor stroke;

  [[nodiscard]] bool is_filled() const { return stroke.number_or("fillEnabled", 1) != 0; }
  [[nodiscard]] bool is_stroked() const { return stroke["strokeEnabled"].number != 0; }
  [[nodiscard]] bool is_flat_colour() const { return content.has("Clr ") && is_filled() && !is_stroked(); }
};

bool is_fill(const Record& record);

Fill read_fill(const Record& record);

/// What `draw_fill` will leave out or only come near to, as the end of a warning; empty if nothing.
std::string shortfall_of(const Fill& fill, const std::optional<Path>& shape);

/// Holds all that `draw_fill` paints.
cv::Rect fill_bounds(const Fill& fill, const std::optional<Path>& shape, cv::Size canvas);

/// Without a shape it covers the window.
Cel draw_fill(const Fill& fill, const std::optional<Path>& shape, const cv::Rect& window, const Colours& colours,
              cv::Size canvas, ArtBudget& budget);

}  // namespace pegbar::formats::psd
