#pragma once

#include <optional>
#include <vector>

#include "core/files.hpp"
#include "core/math.hpp"

namespace pegbar::formats {

/// Cubic Bézier curves end to end: a first point, then two handles and an end for each curve.
struct Spline {
  std::vector<Vec2> points;
  bool closed = false;  ///< It then ends at its first point.
};

/// Points along it, no farther from it than about `tolerance`.
std::vector<Vec2> flattened(const Spline& spline, float tolerance);

/// A shape as it is painted. Colours are sRGB with straight alpha, 0 to 1; a gradient or a pattern is grey.
struct SvgPath {
  std::vector<Spline> splines;
  std::optional<Vec4> fill;
  std::optional<Vec4> stroke;
  float stroke_width = 0;
};

/// What an SVG shows, in pixels right and down from the page's corner, with every transform and style applied.
struct SvgPaths {
  Vec2 page = Vec2::Ones();
  std::vector<SvgPath>
      paths;  ///< The farthest first. Dashes, markers, filters and clips are not applied; text is left out.
  std::vector<Box2> pictures;  ///< Where bitmaps are placed.
};

/// Reads no other file, whatever this one refers to. Throws InputError if it is not SVG, or is past the limit.
SvgPaths read_svg_paths(ByteView file);

}  // namespace pegbar::formats
