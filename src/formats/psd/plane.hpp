#pragma once

#include <vector>

#include "formats/psd/cursor.hpp"
#include "formats/psd/document.hpp"

namespace pegbar::formats::psd {

/// CV_8U, CV_16U or CV_32F.
int depth_of(const Header& header);

/// Samples of any depth, from 0 to 255.
Mask levels_of(const cv::Mat& samples);

cv::Rect union_of(const std::vector<cv::Rect>& boxes);

/// One stored channel, whose rows are unpacked only when they are asked for.
class Plane {
 public:
  /// `channel` starts with its compression. Throws InputError if it cannot hold so many samples.
  Plane(ByteView channel, const cv::Rect& rect, const Header& header);

  /// For each band of rows that has any, the box round the samples that are not zero.
  [[nodiscard]] std::vector<cv::Rect> painted_bands() const;

  /// The samples in `window`, which lies within the plane. Single bits become 0 for black and 255 for white.
  [[nodiscard]] cv::Mat read(const cv::Rect& window) const;

 private:
  enum class Compression { kRaw, kRle, kZip, kPredicted };

  void find_runs(Cursor& in, bool is_big);
  void inflate(ByteView packed);
  [[nodiscard]] ByteView stored_row(int y) const;
  void unpack(ByteView stored, Bytes& row) const;

  cv::Rect rect_;
  int bits_;
  int depth_;
  std::size_t row_bytes_;
  Compression compression_ = Compression::kRaw;
  ByteView rows_;
  std::vector<std::size_t> run_starts_;  ///< Of each row in `rows_`, and of their end.
  Mask inflated_;                        ///< Holds `rows_` if they were zipped.
};

}  // namespace pegbar::formats::psd
