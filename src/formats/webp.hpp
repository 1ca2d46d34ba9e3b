#pragma once

#include "formats/picture.hpp"

namespace pegbar::formats {

bool is_webp(ByteView file);

/// Both throw InputError if it is damaged or past the limit.
cv::Size webp_size(ByteView file);
DecodedPicture decode_webp_picture(ByteView file);

}  // namespace pegbar::formats
