#pragma once

#include <optional>

#include "image/image.hpp"

namespace pegbar::render {

/// A canvas of one colour, or else the soft studio backdrop.
Image make_backdrop(cv::Size size, const std::optional<Pixel>& colour);

}  // namespace pegbar::render
