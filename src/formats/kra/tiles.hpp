#pragma once

#include <optional>
#include <string_view>

#include "formats/art_budget.hpp"
#include "formats/colour_profile.hpp"

namespace pegbar::formats::kra {

/// One of Krita's ways to store a pixel.
class ColourSpace {
 public:
  /// `name` is Krita's, such as `RGBA16`, or `ALPHA` for a mask. Throws InputError if it is not RGB, grey or CMYK.
  explicit ColourSpace(std::string_view name, ByteView profile = {});

  [[nodiscard]] int pixel_bytes() const { return CV_ELEM_SIZE(type_); }

  /// A block of stored pixels in sRGB.
  [[nodiscard]] Image decode(ByteView pixels, cv::Size size) const;

  /// One stored pixel; clear if the bytes are not one.
  [[nodiscard]] Pixel decode(ByteView pixel) const;

 private:
  ColourModel model_ = ColourModel::kGrey;
  int type_ = CV_8UC1;
  std::optional<ToSrgb> to_srgb_;  ///< None for a mask.
};

/// The pixels of a file of tiles. Where it has no tile, between the others or within `window`, they are `fill`.
/// Throws InputError if it is damaged or past the limits.
Cel read_tiles(ByteView file, const ColourSpace& space, const Pixel& fill, const cv::Rect& window, ArtBudget& budget);

}  // namespace pegbar::formats::kra
