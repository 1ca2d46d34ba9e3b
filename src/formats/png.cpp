#include "formats/png.hpp"

#include <cstdlib>
#include <memory>

#include <spng.h>

#include "core/error.hpp"
#include "formats/art_budget.hpp"
#include "formats/colour_profile.hpp"
#include "formats/patches.hpp"
#include "formats/signature.hpp"

namespace pegbar::formats {
namespace {

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

void check_spng(int status) {
  if (status != 0) throw InputError("not a whole PNG picture ({}); export it again", spng_strerror(status));
}

Context open_decoder(ByteView file) {
  Context context(spng_ctx_new(0), &spng_ctx_free);
  check_spng(spng_set_png_buffer(context.get(), file.data(), file.size()));
  return context;
}

spng_ihdr header_of(spng_ctx* context) {
  spng_ihdr header{};
  check_spng(spng_get_ihdr(context, &header));
  return header;
}

cv::Size size_of(spng_ctx* context) {
  const spng_ihdr header = header_of(context);
  return checked_size(header.width, header.height);
}

/// The last pixels' checksum is tested only on the way to the next chunk. A file that merely lacks its end is whole.
void check_last_pixels(spng_ctx* context) {
  if (const int status = spng_decode_chunks(context); status == SPNG_ECHUNK_CRC) check_spng(status);
}

/// Gives a PNG's rows from the top, a band at a time, in sRGB.
class BandDecoder {
 public:
  explicit BandDecoder(spng_ctx* context) : context_(context), header_(header_of(context)), size_(size_of(context)) {
    spng_iccp tag{};
    const bool has_profile = spng_get_iccp(context, &tag) == 0;
    const ByteView profile(reinterpret_cast<const std::uint8_t*>(tag.profile), has_profile ? tag.profile_len : 0);
    is_grey_ = has_profile && (header_.color_type & SPNG_COLOR_TYPE_TRUECOLOR) == 0;
    const int depth = header_.bit_depth == 16 ? CV_16U : CV_8U;
    to_srgb_ = ToSrgb(is_grey_ ? ColourModel::kGrey : ColourModel::kRgb, depth, profile);
    const bool is_interlaced = header_.interlace_method != 0;
    band_.create(is_interlaced ? size_.height : std::min(kBandRows, size_.height), size_.width, CV_MAKETYPE(depth, 4));
    check_spng(spng_decode_image(context, nullptr, 0, depth == CV_16U ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8,
                                 SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE));
  }

  /// The band that begins at row `top`, which lasts until the next is asked for.
  Image next(int top) {
    const cv::Mat band = band_.rowRange(0, std::min(band_.rows, size_.height - top));
    spng_row_info row{};
    while (spng_get_row_info(context_, &row) == 0 && std::cmp_less(row.row_num, top + band.rows)) {
      const int status = spng_decode_row(context_, band_.ptr(static_cast<int>(row.row_num) - top), band_.step);
      if (status == SPNG_EOI) break;
      check_spng(status);
    }
    if (!is_grey_) return to_srgb_(band);
    cv::Mat grey(band.size(), CV_MAKETYPE(band.depth(), 2));
    cv::mixChannels(band, grey, {0, 0, 3, 1});
    return to_srgb_(grey);
  }

 private:
  static constexpr int kBandRows = 32;  ///< Few enough to stay in the cache.

  spng_ctx* context_;
  spng_ihdr header_;
  cv::Size size_;
  bool is_grey_ = false;
  ToSrgb to_srgb_{ColourModel::kRgb, CV_8U};
  cv::Mat band_;
};

}  // namespace

bool is_png(ByteView file) {
  return holds_at(file, 0, "\x89PNG");
}

cv::Size png_size(ByteView file) {
  return size_of(open_decoder(file).get());
}

Image decode_png(ByteView file) {
  const Context context = open_decoder(file);
  Image image(size_of(context.get()));
  check_spng(
      spng_decode_image(context.get(), image.data, image.total() * sizeof(Pixel), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  check_last_pixels(context.get());
  return image;
}

DecodedPicture decode_png_picture(ByteView file) {
  const Context context = open_decoder(file);
  DecodedPicture picture;
  picture.size = size_of(context.get());
  BandDecoder decoder(context.get());
  std::vector<Cel> bands;
  for (int top = 0; top < picture.size.height;) {
    const Image band = decoder.next(top);
    bands.push_back(image::trimmed({band, {0, top}}));
    top += band.rows;
  }
  check_last_pixels(context.get());
  picture.paint = joined(bands);
  const std::string_view text = text_of(file);
  picture.is_animated = text.substr(0, text.find("IDAT")).contains(std::string_view("\0\0\0\bacTL", 8));
  if (spng_exif tag{}; spng_get_exif(context.get(), &tag) == 0) picture.exif.assign(tag.data, tag.data + tag.length);
  return picture;
}

Bytes encode_png(const Image& image) {
  const Image pixels = image.isContinuous() ? image : image.clone();
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), &spng_ctx_free);
  spng_ihdr header{};
  header.width = pixels.cols;
  header.height = pixels.rows;
  header.bit_depth = 8;
  header.color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  check_spng(spng_set_ihdr(context.get(), &header));
  check_spng(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
  // Flat colour packs nearly as well at the fastest setting.
  check_spng(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
  check_spng(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB));
  check_spng(spng_encode_image(context.get(), pixels.data, pixels.total() * sizeof(Pixel), SPNG_FMT_PNG,
                               SPNG_ENCODE_FINALIZE));
  std::size_t size = 0;
  int status = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> encoded(
      static_cast<std::uint8_t*>(spng_get_png_buffer(context.get(), &size, &status)), &std::free);
  check_spng(status);
  return {encoded.get(), encoded.get() + size};
}

}  // namespace pegbar::formats
