#include "image/centre_lines.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/thinning.hpp"

namespace pegbar::image {
namespace {

/// Levels of grey. Less is the grain of the paper.
constexpr double kFaintest = 24;
/// Pixels a side of a mask that lines are drawn into; enough for any drawing that one figure fills.
constexpr float kLargestSheet = 1200;
constexpr int kFractionBits = 4;
/// A larger drawing is shrunk to this many pixels a side, which also closes the grain of a pencil.
constexpr float kTracedSide = 500;
/// Half the width of the broadest line, as a share of the drawing's size.
constexpr float kBroadestPen = 0.04F;

/// A mask that lines in any unit can be drawn into.
class Sheet {
 public:
  Sheet(const std::vector<Line>& lines, float pixel, float margin) {
    Box2 box;
    for (const Line& line : lines) {
      for (const Vec2& point : line) box.extend(point);
    }
    if (box.isEmpty()) box.extend(Vec2::Zero());
    pixel_ = std::max(pixel, box.sizes().maxCoeff() / kLargestSheet);
    corner_ = box.min().array() - (margin + 2 * pixel_);
    const Vec2 size = (box.center() - corner_) * 2 / pixel_;
    mask = Mask::zeros(cvCeil(size.y()), cvCeil(size.x()));
  }

  [[nodiscard]] float pixel() const { return pixel_; }

  [[nodiscard]] std::vector<std::vector<cv::Point>> in_fixed_point(const std::vector<Line>& lines) const {
    return mapped(lines, [&](const Line& line) {
      return mapped(line, [&](const Vec2& point) {
        const Vec2 at = (((point - corner_) / pixel_).array() - 0.5F) * (1 << kFractionBits);
        return cv::Point(cvRound(at.x()), cvRound(at.y()));
      });
    });
  }

  [[nodiscard]] std::vector<Line> lines() const {
    std::vector<Line> lines = centre_lines(mask);
    for (Line& line : lines) {
      for (Vec2& point : line) point = corner_ + point * pixel_;
    }
    return lines;
  }

  Mask mask;

 private:
  Vec2 corner_;
  float pixel_;
};

/// The tone of the paper about each pixel, where the paper is the lighter.
Mask paper_under(const Mask& grey) {
  constexpr int kCells = 48;
  Mask coarse;
  cv::resize(grey, coarse, {kCells, kCells}, 0, 0, cv::INTER_AREA);
  cv::morphologyEx(coarse, coarse, cv::MORPH_CLOSE, Mask::ones(kCells / 2 + 1, kCells / 2 + 1));
  Mask paper;
  cv::resize(coarse, paper, grey.size(), 0, 0, cv::INTER_LINEAR);
  return paper;
}

/// How far each pixel's tone is from the paper's.
Mask contrast_of(const Image& picture) {
  Mask alpha;
  cv::extractChannel(picture, alpha, 3);
  if (2 * static_cast<std::size_t>(cv::countNonZero(alpha < 8)) > alpha.total()) return alpha;
  Mask grey;
  cv::cvtColor(picture, grey, cv::COLOR_RGBA2GRAY);
  const double mean = cv::mean(grey, alpha)[0];
  // Ink is the minority, so most of the picture lies on the paper's side of the mean.
  if (cv::countNonZero((grey > mean) & alpha) < cv::countNonZero((grey < mean) & alpha)) cv::bitwise_not(grey, grey);
  grey.setTo(cv::mean(grey, alpha), alpha < 128);
  Mask contrast;
  cv::subtract(paper_under(grey), grey, contrast);
  return contrast;
}

Mask drawn_pixels(const Image& picture) {
  Mask contrast = contrast_of(picture);
  cv::GaussianBlur(contrast, contrast, {3, 3}, 0);
  Mask drawn;
  const double level = cv::threshold(contrast, drawn, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
  // A line that fades where the pencil was light is kept down to well below the level that parts ink from paper.
  cv::threshold(contrast, drawn, std::max(0.6 * level, kFaintest), 255, cv::THRESH_BINARY);
  return drawn;
}

/// Leaves only the rims of shapes that are too broad to be lines.
void hollow(Mask& mask) {
  const auto side = static_cast<float>(std::max(mask.rows, mask.cols));
  cv::Mat1f depth;
  cv::distanceTransform(mask, depth, cv::DIST_L2, cv::DIST_MASK_3);
  double deepest = 0;
  cv::minMaxLoc(depth, nullptr, &deepest);
  if (deepest > kBroadestPen * side) mask.setTo(0, depth > std::max(2.0F, kBroadestPen * side / 3));
}

}  // namespace

std::vector<Line> drawn_lines(const Image& picture) {
  const Mask drawn = drawn_pixels(picture);
  const cv::Rect box = cv::boundingRect(drawn);
  if (box.empty()) return {};
  const float shrink = std::max(1.0F, static_cast<float>(std::max(box.width, box.height)) / kTracedSide);
  Mask mask;
  cv::resize(drawn(box), mask,
             {cvCeil(static_cast<float>(box.width) / shrink), cvCeil(static_cast<float>(box.height) / shrink)}, 0, 0,
             cv::INTER_AREA);
  const Vec2 pixel(1.0 * box.width / mask.cols, 1.0 * box.height / mask.rows);
  cv::copyMakeBorder(mask > 8, mask, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  hollow(mask);
  std::vector<Line> lines = centre_lines(mask);
  for (Line& line : lines) {
    for (Vec2& point : line) point = Vec2(box.x, box.y) + (point - Vec2::Ones()).cwiseProduct(pixel);
  }
  return lines;
}

std::vector<Line> centre_lines(const Mask& mask, float shortest) {
  const cv::Rect box = cv::boundingRect(mask);
  if (box.empty()) return {};
  Mask shapes;
  cv::copyMakeBorder(mask(box), shapes, 2, 2, 2, 2, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  // Pinholes would each become a loop.
  cv::morphologyEx(shapes, shapes, cv::MORPH_CLOSE, Mask::ones(3, 3), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat1f radii;
  cv::distanceTransform(shapes, radii, cv::DIST_L2, cv::DIST_MASK_3);
  thin(shapes);
  std::vector<Line> lines = trace(shapes, radii * shortest);
  for (Line& line : lines) {
    for (Vec2& point : line) point += Vec2(box.x - 1.5, box.y - 1.5);
  }
  return lines;
}

std::vector<Line> merged_lines(const std::vector<Line>& lines, float pen) {
  constexpr float kPenPixels = 7;
  Sheet sheet(lines, pen / kPenPixels, pen);
  cv::polylines(sheet.mask, sheet.in_fixed_point(lines), false, 255, std::max(1, cvRound(pen / sheet.pixel())),
                cv::LINE_8, kFractionBits);
  return sheet.lines();
}

std::vector<Line> middle_of(const std::vector<Line>& outlines, float precision) {
  Sheet sheet(outlines, precision, 0);
  const auto polygons = sheet.in_fixed_point(outlines);
  cv::fillPoly(sheet.mask, polygons, 255, cv::LINE_8, kFractionBits);
  return sheet.lines();
}

}  // namespace pegbar::image
