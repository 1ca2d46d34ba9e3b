#pragma once

#include "core/files.hpp"
#include "image/image.hpp"

namespace pegbar::formats {

bool is_jpeg(ByteView file);

/// A colour or grey JPEG as it is stored, whatever its EXIF orientation.
/// Throws InputError if it is damaged, in CMYK or past the limit.
Image decode_jpeg(ByteView file);

}  // namespace pegbar::formats
