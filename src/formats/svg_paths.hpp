#pragma once

#include <optional>
#include <vector>

#include "core/files.hpp"
#include "model/pen.hpp"

namespace pegbar::formats {

/// Points along it, no farther from it than about `tolerance`.
std::vector<Vec2> flattened(const PenPath& spline, float tolerance);

/// A shape as it is painted. Colours are sRGB with straight alpha, 0 to 1; a gradient has the mean of its stops, and a
/// pattern is grey.
struct SvgPath {
  std::vector<PenPath> splines;
  std::optional<Vec4> fill;
  std::optional<Vec4> stroke;
  float stroke_width = 0;
  bool even_odd = false;
};

Box2 bounds_of(const SvgPath& path);

/// Whether it is a background or a frame: a rectangle round nearly all of the page.
bool is_backdrop(const SvgPath& path, const Vec2& page);

/// What an SVG shows, in pixels right and down from the page's corner, with every transform and style applied.
struct SvgPaths {
  Vec2 page = Vec2::Ones();
  std::vector<SvgPath>
      paths;  ///< The farthest first. Dashes, markers, filters and clips are not applied; text is left out.
  std::vector<Box2> pictures;  ///< Where bitmaps are placed.
};

/// Reads no other file, whatever this one refers to. Throws InputError if it is not SVG, or is past the limit.
SvgPaths read_svg_paths(ByteView file);

/// Likewise, in twice the time, and also throws for a path that reaches too far off the page to be read truly.
SvgPaths read_exact_svg_paths(ByteView file);

/// The page once for each of its layers, hidden or not, with that layer alone shown; or once, if it has fewer than two
/// or they are named as the parts of one picture. They are by the numbers in their names if each has its own, and
/// otherwise from the back. What is outside them, or in one that is named as a background, is on every page. Throws as
/// `read_exact_svg_paths` does.
std::vector<SvgPaths> read_svg_layer_paths(ByteView file);

}  // namespace pegbar::formats
