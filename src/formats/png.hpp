#pragma once

#include "core/files.hpp"
#include "image/image.hpp"

namespace pegbar::formats {

/// The size in the header, without decoding. Throws InputError if it is not a PNG or is past the limit.
cv::Size png_size(ByteView file);

/// Any valid PNG, as 8-bit RGBA. Throws InputError if it is damaged or past the limit.
Image decode_png(ByteView file);

Bytes encode_png(const Image& image);

}  // namespace pegbar::formats
