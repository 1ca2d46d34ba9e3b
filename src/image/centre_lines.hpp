#pragma once

#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::image {

using Line = std::vector<Vec2>;

/// The lines that a picture was drawn with, in its pixels. It may be dark on light, light on dark or on
/// transparency, and the paper unevenly lit. A solid shape gives its outline.
std::vector<Line> drawn_lines(const Image& picture);

/// The lines along the middle of a mask's shapes, in pixels. Each runs between ends and junctions; lines that meet
/// share their end exactly.
/// A twig is dropped unless it is about `shortest` times as long as the shape is wide.
std::vector<Line> centre_lines(const Mask& mask, float shortest = 1);

/// The lines that are left when those given, which must be finite, are drawn with a pen of that width and run together.
std::vector<Line> merged_lines(const std::vector<Line>& lines, float pen);

/// The lines along the middle of a filled shape with those outlines.
std::vector<Line> middle_of(const std::vector<Line>& outlines, float precision);

}  // namespace pegbar::image
