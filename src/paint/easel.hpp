#pragma once

#include "paint/media/cel.hpp"

namespace pegbar::paint {

/// A page that is being drawn on. It shows each stroke as it grows, and repaints only what is near the pen.
class Easel {
 public:
  /// With more marks than this wet together, the paint has dried before the next.
  static constexpr int kMostWetMarks = 64;

  /// `page` gives the size and the paper, and `marks` what is on it already.
  Easel(const Drawing& page, std::span<const DrawnMark> marks, cv::Size size);

  /// `wet` asks that it run into the marks before it.
  void begin(const Brush& brush, bool wet);

  /// Returns the part of the picture that has changed.
  cv::Rect extend(const PenSample& sample);

  /// The stroke, as curves. The picture is then what a Painter would give. There must have been a sample.
  DrawnMark finish();

  [[nodiscard]] const Image& picture() const { return picture_; }

 private:
  void add(const DrawnMark& mark);
  void let_dry();
  cv::Rect repaint(const Bounds& changed);

  Raster raster_;
  float spacing_;
  int marks_ = 0;
  PaintedCel dried_;
  Traces fresh_;  ///< What is over that: the last wash or dry mark, and the stroke that is being drawn.
  DrawnMark live_;
  PenFitter fitter_;
  std::optional<PenSample> last_;
  Image picture_;
};

}  // namespace pegbar::paint
