#include "formats/kra/tiles.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <opencv2/imgproc.hpp>

extern "C" {
#include <lzf.h>
}

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "formats/patches.hpp"
#include "formats/signature.hpp"

namespace pegbar::formats::kra {
namespace {

constexpr int kTileSide = 64;
constexpr int kTilePixels = kTileSide * kTileSide;
/// Krita's inks run from 0 to this when they are floats.
constexpr double kFullInk = 100;

void check(bool is_sound) {
  if (!is_sound) throw InputError("its pixels are damaged or cut off; save or copy the file again");
}

struct StoredTile {
  cv::Point corner;
  ByteView bytes;
};

/// Reads the lines of text that lead a file and each of its tiles.
class TileLister {
 public:
  explicit TileLister(ByteView file) : rest_(text_of(file)) {}

  std::vector<StoredTile> list(int pixel_bytes) {
    if (!rest_.starts_with("VERSION 2")) {
      throw InputError("its pixels are damaged, or from before Krita 2.3; save the file again from Krita");
    }
    check(number_after("VERSION ") == 2 && number_after("\nTILEWIDTH ") == kTileSide &&
          number_after("\nTILEHEIGHT ") == kTileSide && number_after("\nPIXELSIZE ") == pixel_bytes);
    const int total = number_after("\nDATA ");
    skip("\n");
    std::vector<StoredTile> tiles;
    while (count(tiles) < total) {
      const int x = number_after("");
      const int y = number_after(",");
      const int size = number_after(",LZF,");
      skip("\n");
      check(size > 1 && size <= std::ssize(rest_));
      tiles.push_back({checked_offset(x, y), bytes_of(rest_.substr(0, size))});
      rest_.remove_prefix(size);
    }
    return tiles;
  }

 private:
  void skip(std::string_view text) {
    check(rest_.starts_with(text));
    rest_.remove_prefix(text.size());
  }

  int number_after(std::string_view label) {
    skip(label);
    int number = 0;
    const auto [end, fault] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    check(fault == std::errc());
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  std::string_view rest_;
};

/// A packed tile holds the first byte of every pixel, then the second, and so on.
Image decode_tile(ByteView stored, const ColourSpace& space) {
  const ByteView body = stored.subspan(1);
  const cv::Size size(kTileSide, kTileSide);
  const int depth = space.pixel_bytes();
  if (stored[0] == 0) {
    check(std::ssize(body) >= std::int64_t{depth} * kTilePixels);
    return space.decode(body, size);
  }
  cv::Mat1b planes(depth, kTilePixels);
  check(lzf_decompress(body.data(), body.size(), planes.data, planes.total()) == planes.total());
  std::vector<cv::Mat> rows(depth);
  for (int byte = 0; byte < depth; ++byte) rows[byte] = planes.row(byte);
  cv::Mat pixels;
  cv::merge(rows, pixels);
  return space.decode({pixels.data, planes.total()}, size);
}

}  // namespace

ColourSpace::ColourSpace(std::string_view name, ByteView profile) {
  if (name == "ALPHA") return;
  if (name.starts_with("RGB")) {
    model_ = ColourModel::kRgb;
  } else if (name.starts_with("CMYK")) {
    model_ = ColourModel::kCmyk;
  } else if (!name.starts_with("GRAY")) {
    throw InputError("its colours are in '{}', which is not read; convert the image to RGB", name);
  }
  int depth = CV_8U;
  if (name.ends_with("16")) depth = name.ends_with("F16") ? CV_16F : CV_16U;
  if (name.ends_with("F32")) depth = CV_32F;
  type_ = CV_MAKETYPE(depth, channels_of(model_) + 1);
  to_srgb_.emplace(model_, depth == CV_16F ? CV_32F : depth, profile);
}

Image ColourSpace::decode(ByteView pixels, cv::Size size) const {
  cv::Mat samples(size, type_);
  std::memcpy(samples.data, pixels.data(), samples.total() * samples.elemSize());
  if (!to_srgb_) {
    Image coverage(size, Pixel::all(0));
    cv::insertChannel(samples, coverage, 3);
    return coverage;
  }
  if (samples.depth() == CV_16F) samples.convertTo(samples, CV_32F);
  const bool is_float = samples.depth() == CV_32F;
  // Whole numbers are stored blue first, and floats red first.
  if (model_ == ColourModel::kRgb && !is_float) cv::cvtColor(samples, samples, cv::COLOR_BGRA2RGBA);
  if (model_ == ColourModel::kCmyk && is_float) samples.reshape(1, size.area()).colRange(0, 4) /= kFullInk;
  return (*to_srgb_)(samples);
}

Pixel ColourSpace::decode(ByteView pixel) const {
  return std::ssize(pixel) == pixel_bytes() ? decode(pixel, {1, 1})(0, 0) : Pixel::all(0);
}

Cel read_tiles(ByteView file, const ColourSpace& space, const Pixel& fill, const cv::Rect& window, ArtBudget& budget) {
  const std::vector<StoredTile> tiles = TileLister(file).list(space.pixel_bytes());
  const bool is_filled = fill[3] > 0;
  cv::Rect span = is_filled ? window : cv::Rect();
  for (const StoredTile& tile : tiles) span |= cv::Rect(tile.corner, cv::Size(kTileSide, kTileSide));
  budget.count_stored(checked_size(span.width, span.height));
  check(count(tiles) <= span.area() / kTilePixels);
  std::vector<Cel> patches(tiles.size());
  parallel_for(count(tiles), [&](int i) {
    patches[i] = {decode_tile(tiles[i].bytes, space), tiles[i].corner};
    if (!is_filled) patches[i] = image::trimmed(patches[i]);
  });
  const cv::Rect box = is_filled ? span : box_round(patches);
  budget.count_painted(box.size());
  return joined(patches, box, is_filled ? fill : Pixel::all(0));
}

}  // namespace pegbar::formats::kra
