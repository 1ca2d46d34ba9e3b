#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::image {

/// Colours here run from 0 to 1, and their alpha is left as it is.
Vec4 to_srgb(const Vec4& linear);
Vec4 to_linear(const Vec4& srgb);

bool is_opaque(const Image& image);

/// Three, six or eight hexadecimal digits, with or without `#`; `white`, `grey`, `black`; or `none`.
std::optional<Pixel> parse_colour(std::string_view text);

}  // namespace pegbar::image
