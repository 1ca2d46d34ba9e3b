#pragma once

#include <vector>

#include "formats/colour_profile.hpp"
#include "formats/psd/descriptor.hpp"
#include "formats/psd/document.hpp"

namespace pegbar::formats::psd {

/// Turns a document's colours into sRGB, from any thread.
class Colours {
 public:
  explicit Colours(const Document& document);

  /// From the colour channels as they are stored, and then alpha if there is one more.
  [[nodiscard]] Image image(std::vector<cv::Mat> planes) const;

  /// From a colour among a layer's settings.
  [[nodiscard]] Pixel pixel(const Descriptor& colour) const;

  /// What a colour channel stores for white.
  [[nodiscard]] double white(int channel) const;

 private:
  [[nodiscard]] Pixel pixel(ColourModel model, const cv::Scalar& shares) const;

  Header header_;
  ToSrgb to_srgb_;
  Image palette_;
};

}  // namespace pegbar::formats::psd
