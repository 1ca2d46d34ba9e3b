#pragma once

#include <string>

#include "core/files.hpp"
#include "core/math.hpp"

namespace pegbar::formats::svg {

/// The fill, in levels of red, green and blue, of the rectangles that stand for bitmaps.
inline constexpr std::array kPictureColour{1, 254, 3};

/// An SVG as Cairo writes it: only paths, rectangles and groups, with matrices and plain styles.
struct Replay {
  std::string text;
  Vec2 page = Vec2::Ones();  ///< The original's, in pixels.
  float zoom = 1;            ///< From those to the units of `text`.
};

/// Has librsvg draw the file on Cairo's SVG surface. Throws InputError if it is not SVG, or is past the limit.
Replay replay(ByteView file);

}  // namespace pegbar::formats::svg
