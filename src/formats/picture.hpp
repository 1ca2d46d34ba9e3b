#pragma once

#include "core/files.hpp"
#include "image/cel.hpp"

namespace pegbar::formats {

/// A PNG, JPEG or WebP in sRGB.
struct DecodedPicture {
  Cel paint;  ///< Without its transparent margin.
  cv::Size size;
  bool is_animated = false;  ///< The paint is then its first frame's.
  Bytes exif;                ///< Until it is turned upright.
};

/// Whether it begins as a PNG, JPEG or WebP does.
bool is_picture(ByteView file);

/// The size as stored, without decoding. Throws InputError if it is no picture or is past the limit.
cv::Size picture_size(ByteView file);

/// As a viewer shows it: upright, and through its colour profile. Throws InputError if it is damaged or past the limit.
DecodedPicture decode_picture(ByteView file);

/// The paint with its margin.
Image whole_image(const DecodedPicture& picture);

}  // namespace pegbar::formats
