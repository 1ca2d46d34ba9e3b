#include "builders/sheet/paint.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::builders {
namespace {

constexpr int kFaintestPaint = 8;  // Of 255: under this is an eraser's leavings, and faint shading is over it.

Mask shape_of(const Cel& cel) {
  return shape_in(cel, cel.rect());
}

}  // namespace

float middle_of(const cv::Rect& rect) {
  return static_cast<float>(2 * rect.x + rect.width) / 2;
}

float share_in(const cv::Rect& rect, const cv::Rect& other) {
  return static_cast<float>(cv::Rect2d(rect & other).area() / std::max(cv::Rect2d(rect).area(), 1.0));
}

float size_ratio(double one, double other) {
  return static_cast<float>(std::min(one, other) / std::max({one, other, 1e-9}));
}

Mask shape_in(const Cel& cel, const cv::Rect& window) {
  Mask shape = Mask::zeros(window.size());
  const cv::Rect part = cel.rect() & window;
  if (part.empty()) return shape;
  cv::compare(image::alpha_of(cel.pixels(part - cel.offset)), kFaintestPaint, shape(part - window.tl()), cv::CMP_GT);
  return shape;
}

float painted_area(const Cel& cel) {
  return cel.empty() ? 0 : static_cast<float>(cv::countNonZero(shape_of(cel)));
}

float share_on(const Cel& cel, const Cel& other) {
  const cv::Rect both = cel.rect() & other.rect();
  if (both.empty()) return 0;
  return static_cast<float>(cv::countNonZero(shape_in(cel, both) & shape_in(other, both))) /
         std::max(painted_area(cel), 1.0F);
}

float mirror_likeness(const Cel& one, const Cel& other) {
  const cv::Size slack = one.pixels.size() - other.pixels.size();
  Cel mirrored{Image(), one.offset + cv::Point(slack.width / 2, slack.height / 2)};
  cv::flip(other.pixels, mirrored.pixels, 1);
  const float area = painted_area(one);
  const float shared = share_on(one, mirrored) * area;
  return shared / std::max(area + painted_area(other) - shared, 1.0F);
}

float stroke_width(const Cel& cel) {
  const Mask shape = shape_of(cel);
  Mask inner;
  cv::erode(shape, inner, cv::Mat(), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  const auto area = static_cast<float>(cv::countNonZero(shape));
  return 2 * area / std::max(area - static_cast<float>(cv::countNonZero(inner)), 1.0F);
}

bool is_line_work(const Cel& cel) {
  constexpr float kWidestStroke = 0.035F;  // Of the drawing's size; a bold marker reaches 0.02, and a thin limb 0.06.
  constexpr float kMostFilled = 0.4F;
  return painted_area(cel) < kMostFilled * static_cast<float>(cel.pixels.total()) &&
         stroke_width(cel) < kWidestStroke * static_cast<float>(std::max(cel.pixels.rows, cel.pixels.cols));
}

int count_pieces(const Cel& cel) {
  cv::Mat labels;
  cv::Mat1i stats;
  cv::Mat centres;
  const int found = cv::connectedComponentsWithStats(shape_of(cel), labels, stats, centres);
  if (found < 2) return 0;
  const cv::Mat areas = stats.col(cv::CC_STAT_AREA).rowRange(1, found);
  return cv::countNonZero(areas > cv::sum(areas)[0] / 200);
}

Cel columns_of(const Cel& cel, int begin, int end) {
  const cv::Rect part = cel.rect() & cv::Rect(begin, cel.offset.y, end - begin, cel.pixels.rows);
  return part.empty() ? Cel() : image::trimmed({cel.pixels(part - cel.offset), part.tl()});
}

std::vector<Cel> halves_of(const Cel& cel) {
  cv::Mat1i columns;
  cv::reduce(image::alpha_of(cel.pixels) > 32, columns, 0, cv::REDUCE_SUM, CV_32S);
  const double total = cv::sum(columns)[0];
  double passed = 0;
  for (int x = 0; x < columns.cols; passed += columns(x++)) {
    if (columns(x) > 0 || total == 0 || std::abs(passed / total - 0.5) > 0.2) continue;
    const int gap = cel.offset.x + x;
    return {columns_of(cel, cel.offset.x, gap), columns_of(cel, gap, cel.rect().br().x)};
  }
  return {};
}

}  // namespace pegbar::builders
