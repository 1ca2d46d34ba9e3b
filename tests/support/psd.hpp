#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "model/artwork.hpp"

namespace pegbar::testing {

enum class PsdPacking { kRaw, kRle, kZip, kPredicted };

/// Grey keeps the red channel. CMYK uses no black, so that ideal inks give the colour back. Indexed takes red as the
/// index into a palette of (i, 255 - i, 7), and a bitmap is black where red is under a half.
enum class PsdMode { kBitmap = 0, kGrey = 1, kIndexed = 2, kRgb = 3, kCmyk = 4, kLab = 9 };

struct PsdOptions {
  PsdPacking packing = PsdPacking::kRle;
  int bits = 8;
  PsdMode mode = PsdMode::kRgb;
  bool is_big = false;        ///< A PSB.
  bool fills_canvas = false;  ///< Store each layer at least as large as the canvas, as some programs do.
  std::map<int, Bytes> resources{};
  Image picture{};  ///< The flat picture, with an alpha channel; black if this is empty.
};

/// The art as a Photoshop file. Its canvas is the artwork's, or else its first layer's.
Bytes psd_of(const Artwork& artwork, const PsdOptions& options = {});

}  // namespace pegbar::testing
