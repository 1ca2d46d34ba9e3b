#include "formats/picture.hpp"

#include <memory>

#include <libexif/exif-data.h>

#include "core/error.hpp"
#include "formats/jpeg.hpp"
#include "formats/png.hpp"
#include "formats/signature.hpp"
#include "formats/webp.hpp"

namespace pegbar::formats {
namespace {

/// EXIF's number, from 1 for upright to 8.
int orientation_in(ByteView exif) {
  // JPEG puts this before the tags, PNG does not, and WebP's writers disagree.
  constexpr std::string_view kMark("Exif\0\0", 6);
  Bytes block(exif.begin(), exif.end());
  if (!holds_at(exif, 0, kMark)) block.insert(block.begin(), kMark.begin(), kMark.end());
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new_from_data(block.data(), block.size()),
                                                            &exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

void turn_upright(DecodedPicture& picture) {
  const int orientation = orientation_in(std::exchange(picture.exif, {}));
  if (orientation < 2 || orientation > 8) return;
  Cel& paint = picture.paint;
  if (orientation >= 5) {
    std::swap(picture.size.width, picture.size.height);
    std::swap(paint.offset.x, paint.offset.y);
    if (!paint.empty()) paint.pixels = Image(paint.pixels.t());
  }
  if (paint.empty()) return;
  const int turn = (orientation - 1) % 4;
  if (turn == 1 || turn == 2) {
    cv::flip(paint.pixels, paint.pixels, 1);
    paint.offset.x = picture.size.width - paint.rect().br().x;
  }
  if (turn >= 2) {
    cv::flip(paint.pixels, paint.pixels, 0);
    paint.offset.y = picture.size.height - paint.rect().br().y;
  }
}

[[noreturn]] void refuse() {
  throw InputError("is not a PNG, JPEG or WebP picture; export it as one");
}

DecodedPicture as_stored(ByteView file) {
  if (is_png(file)) return decode_png_picture(file);
  if (is_jpeg(file)) return decode_jpeg_picture(file);
  if (is_webp(file)) return decode_webp_picture(file);
  refuse();
}

}  // namespace

bool is_picture(ByteView file) {
  return is_png(file) || is_jpeg(file) || is_webp(file);
}

cv::Size picture_size(ByteView file) {
  if (is_png(file)) return png_size(file);
  if (is_jpeg(file)) return jpeg_size(file);
  if (is_webp(file)) return webp_size(file);
  refuse();
}

DecodedPicture decode_picture(ByteView file) {
  DecodedPicture picture = as_stored(file);
  if (!picture.exif.empty()) turn_upright(picture);
  return picture;
}

Image whole_image(const DecodedPicture& picture) {
  if (picture.paint.pixels.size() == picture.size) return picture.paint.pixels;
  Image image(picture.size, Pixel::all(0));
  if (!picture.paint.empty()) picture.paint.pixels.copyTo(image(picture.paint.rect()));
  return image;
}

}  // namespace pegbar::formats
