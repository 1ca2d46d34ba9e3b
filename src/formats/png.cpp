#include "formats/png.hpp"

#include <cstdlib>
#include <memory>

#include <spng.h>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace pegbar::formats {
namespace {

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

void check(int status) {
  if (status != 0) throw InputError("not a whole PNG picture ({}); export it again", spng_strerror(status));
}

Context open_decoder(ByteView file) {
  Context context(spng_ctx_new(0), &spng_ctx_free);
  check(spng_set_png_buffer(context.get(), file.data(), file.size()));
  return context;
}

cv::Size checked_size(spng_ctx* context) {
  spng_ihdr header{};
  check(spng_get_ihdr(context, &header));
  if (header.width > limits::kImageSide || header.height > limits::kImageSide) {
    throw InputError("the picture is {} x {} pixels, over the limit of {} a side; scale it down", header.width,
                     header.height, limits::kImageSide);
  }
  return {static_cast<int>(header.width), static_cast<int>(header.height)};
}

}  // namespace

cv::Size png_size(ByteView file) {
  return checked_size(open_decoder(file).get());
}

Image decode_png(ByteView file) {
  const Context context = open_decoder(file);
  Image image(checked_size(context.get()));
  check(spng_decode_image(context.get(), image.data, image.total() * sizeof(Pixel), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  return image;
}

Bytes encode_png(const Image& image) {
  const Image pixels = image.isContinuous() ? image : image.clone();
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), &spng_ctx_free);
  spng_ihdr header{};
  header.width = pixels.cols;
  header.height = pixels.rows;
  header.bit_depth = 8;
  header.color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  check(spng_set_ihdr(context.get(), &header));
  check(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
  // Flat colour packs nearly as well at the fastest setting.
  check(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
  check(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB));
  check(spng_encode_image(context.get(), pixels.data, pixels.total() * sizeof(Pixel), SPNG_FMT_PNG,
                          SPNG_ENCODE_FINALIZE));
  std::size_t size = 0;
  int status = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> encoded(
      static_cast<std::uint8_t*>(spng_get_png_buffer(context.get(), &size, &status)), &std::free);
  check(status);
  return {encoded.get(), encoded.get() + size};
}

}  // namespace pegbar::formats
