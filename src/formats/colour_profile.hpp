#pragma once

#include <memory>

#include "core/files.hpp"
#include "image/image.hpp"

namespace pegbar::formats {

enum class ColourModel { kGrey, kRgb, kCmyk };

/// 1, 3 or 4: without alpha.
int channels_of(ColourModel model);

/// Turns a file's colours into 8-bit sRGB. Make one for a file, and use it from any thread.
class ToSrgb {
 public:
  /// `depth` is CV_8U, CV_16U or CV_32F. With no ICC `profile`, or one that is damaged or for another model, whole
  /// numbers are taken as sRGB, floats as linear sRGB, and inks as ideal ones. An sRGB profile changes nothing.
  ToSrgb(ColourModel model, int depth, ByteView profile = {});

  /// `samples` has the model's channels, and then straight alpha if it has one more. Floats are from 0 to 1, and 0 is
  /// no ink. The result shares the samples' pixels if they are 8-bit sRGB with alpha already.
  Image operator()(const cv::Mat& samples) const;

 private:
  [[nodiscard]] cv::Mat3b plain(const cv::Mat& colours) const;
  [[nodiscard]] cv::Mat3b profiled(const cv::Mat& colours) const;
  [[nodiscard]] bool changes_colours(int depth) const;

  ColourModel model_;
  std::shared_ptr<void> transform_;  ///< None if the plain reading is right.
};

}  // namespace pegbar::formats
