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

/// The page's longer side on the surface. Cairo rounds to 1/256 of a unit, so a page in metres must be enlarged.
inline constexpr float kSurfaceSide = 4096;

/// Has librsvg draw the file on Cairo's SVG surface. Throws InputError if it is not SVG, or is past the limit.
Replay replay(ByteView file, float side = kSurfaceSide);

}  // namespace pegbar::formats::svg
