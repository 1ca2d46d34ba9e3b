#include <opencv2/imgproc.hpp>
#include <optional>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr float kWidestGap = 0.09F;   // Of a figure's size, between two strokes that point at each other.
constexpr float kShortfall = 0.025F;  // Likewise, where a stroke stops short of the side of another.

struct StrokeEnd {
  cv::Point2f at;
  cv::Point2f heading;
  bool on_edge = false;  ///< It runs off the picture.
};

float length(cv::Point2f v) {
  return std::hypot(v.x, v.y);
}

/// Adds the places where an outline of the ink turns right back on itself within `span` pixels.
void add_ends(const std::vector<cv::Point>& outline, int span, const Marks& marks, std::vector<StrokeEnd>& ends) {
  const int count = static_cast<int>(outline.size());
  span = std::min(span, count / 4);
  if (span < 3) return;
  const auto at = [&](int i) { return cv::Point2f(outline[(i + count) % count]); };
  const auto root = [&](int i) { return (at(i - span) + at(i + span)) / 2; };
  std::vector<float> sharpness(count);
  for (int i = 0; i < count; ++i) sharpness[i] = length(at(i) - root(i)) - length(at(i - span) - at(i + span));
  const cv::Rect inside = padded({{}, marks.ink.size()}, -2, marks.ink.size());
  for (int i = 0; i < count; ++i) {
    bool sharpest = sharpness[i] > 0;
    for (int j = 1; j <= span && sharpest; ++j) {
      sharpest = sharpness[i] > sharpness[(i + j) % count] && sharpness[i] >= sharpness[(i - j + count) % count];
    }
    if (!sharpest) continue;
    const cv::Point2f heading = (at(i) - root(i)) / length(at(i) - root(i));
    const cv::Point beyond = at(i) + 2 * heading;
    if (inside.contains(beyond) && marks.ink(beyond) != 0) continue;  // The end of a crack, not of a stroke.
    ends.push_back({at(i), heading, !inside.contains(outline[i])});
  }
}

/// The gap to `other`, made longer the more that the two strokes must bend to meet.
float strain(const StrokeEnd& end, const StrokeEnd& other) {
  const float gap = length(other.at - end.at);
  if (gap == 0) return INFINITY;
  if (end.on_edge && other.on_edge) return gap;
  const cv::Point2f way = (other.at - end.at) / gap;
  const float ahead = end.heading.dot(way);
  const float back = -other.heading.dot(way);
  return std::min(ahead, back) < -0.3F ? INFINITY : gap * (1 + 0.8F * (2 - ahead - back));
}

/// The nearest ink ahead of a stroke's end.
std::optional<cv::Point> ink_ahead(const StrokeEnd& end, const Marks& marks) {
  const cv::Rect page({}, marks.ink.size());
  const cv::Point2f aside(-end.heading.y, end.heading.x);
  const int reach = whole(kShortfall * marks.size);
  for (int step = 2 + whole(marks.pen / 2); step <= reach; ++step) {
    for (int across = 0; across <= 2 * step; ++across) {
      const int side = across % 2 == 0 ? across / 2 : -(across + 1) / 2;
      const cv::Point at = end.at + end.heading * step + aside * side;
      if (page.contains(at) && marks.ink(at) != 0 && std::hypot(step, side) <= reach) return at;
    }
  }
  return std::nullopt;
}

}  // namespace

Mask bridge_gaps(const Marks& marks) {
  constexpr size_t kMostEnds = 4000;  // More than this is hatching or noise, and pairing it would be slow.
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(marks.ink, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::ranges::stable_sort(outlines, std::greater(), &std::vector<cv::Point>::size);
  std::vector<StrokeEnd> ends;
  const int span = whole(std::max(2.5F * marks.pen + 4, 0.012F * marks.size));
  for (const auto& outline : outlines) {
    if (ends.size() < kMostEnds) add_ends(outline, span, marks, ends);
  }
  Mask bridges = Mask::zeros(marks.ink.size());
  for (const StrokeEnd& end : ends) {
    const auto partner = std::ranges::min_element(ends, {}, [&](const StrokeEnd& other) { return strain(end, other); });
    if (strain(end, *partner) < kWidestGap * marks.size) cv::line(bridges, end.at, partner->at, 255);
    if (const auto ink = ink_ahead(end, marks)) cv::line(bridges, end.at, *ink, 255);
  }
  return bridges & ~marks.ink;
}

}  // namespace pegbar::builders::page
