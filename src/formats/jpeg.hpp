#pragma once

#include "formats/picture.hpp"

namespace pegbar::formats {

bool is_jpeg(ByteView file);

/// The size in the header. Like the decoders, it throws InputError if the file is damaged or past the limit.
cv::Size jpeg_size(ByteView file);

/// As it is stored, whatever its EXIF orientation and colour profile, which is how glTF wants it.
Image decode_jpeg(ByteView file);

DecodedPicture decode_jpeg_picture(ByteView file);

}  // namespace pegbar::formats
