#pragma once

#include "formats/picture.hpp"

namespace pegbar::formats {

bool is_png(ByteView file);

/// The size in the header, without decoding. Throws InputError if it is not a PNG or is past the limit.
cv::Size png_size(ByteView file);

/// Any valid PNG, as 8-bit RGBA, whatever its colour profile. Throws InputError if it is damaged or past the limit.
Image decode_png(ByteView file);

/// Holds no more than the paint in memory, unless the file is interlaced.
DecodedPicture decode_png_picture(ByteView file);

Bytes encode_png(const Image& image);

}  // namespace pegbar::formats
