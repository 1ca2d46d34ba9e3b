#include <numeric>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr float kWidestGap = 0.09F;   // Of a figure's size, between two strokes that point at each other.
constexpr float kPenLift = 0.04F;     // Likewise: so short a gap is surely in one line.
constexpr float kShortfall = 0.025F;  // Likewise, where a stroke stops short of the side of another.

struct StrokeEnd {
  cv::Point2f at;
  cv::Point2f heading;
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
    ends.push_back({at(i), heading});
  }
}

/// The gap to `other`, made longer the more that the two strokes must bend to meet.
float strain(const StrokeEnd& end, const StrokeEnd& other) {
  const float gap = length(other.at - end.at);
  if (gap == 0) return INFINITY;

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

/// Joins the loose ends of strokes to each other, and to what they stop short of.
Bridges carried_on(const Marks& marks) {
  constexpr size_t kMostEnds = 4000;  // More than this is hatching or noise, and pairing it would be slow.
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(marks.ink, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::ranges::stable_sort(outlines, std::greater(), &std::vector<cv::Point>::size);
  std::vector<StrokeEnd> ends;
  const int span = whole(std::max(2.5F * marks.pen + 4, 0.012F * marks.size));
  for (const auto& outline : outlines) {
    if (ends.size() < kMostEnds) add_ends(outline, span, marks, ends);
  }
  Bridges bridges{Mask::zeros(marks.ink.size()), Mask::zeros(marks.ink.size())};
  for (const StrokeEnd& end : ends) {
    const auto partner = std::ranges::min_element(ends, {}, [&](const StrokeEnd& other) { return strain(end, other); });
    const float gap = strain(end, *partner) / marks.size;
    if (gap < kWidestGap) cv::line(gap < kPenLift ? bridges.sure : bridges.all, end.at, partner->at, 255);
    if (const auto ink = ink_ahead(end, marks)) cv::line(bridges.all, end.at, *ink, 255);
  }
  return bridges;
}

/// Closes, along one edge of the picture, the outlines that run off it.
void close_along(const cv::Rect& edge, const Marks& marks, Mask& bridges) {
  std::vector<cv::Point> ink;
  cv::findNonZero(marks.ink(edge), ink);
  std::ranges::stable_sort(ink, {}, [&](cv::Point at) { return edge.width > edge.height ? at.x : at.y; });
  for (size_t i = 1; i < ink.size(); ++i) {
    if (cv::norm(ink[i] - ink[i - 1]) < kWidestGap * marks.size) cv::line(bridges(edge), ink[i - 1], ink[i], 255);
  }
}

/// Stretches of bare paper, which grow toward the ink and run together unless they meet at a narrow neck.
class Basins {
 public:
  /// The paper farther than `open` from any ink is there at the start.
  Basins(const Mask& clearance, int open) : clearance_(clearance), widest_neck_(open / 2) {
    parents_.resize(cv::connectedComponents(clearance > open, labels_));
    std::iota(parents_.begin(), parents_.end(), 0);
    peaks_.resize(parents_.size(), open);
  }

  /// Adds a pixel that is no clearer than any before it. Returns false if it lies across a neck.
  bool add(int at) {
    int* labels = labels_[0];
    const int clearance = clearance_.data[at];
    int own = 0;
    for (const int next : {at - 1, at + 1, at - labels_.cols, at + labels_.cols}) {
      const int other = root(labels[next]);
      if (other == 0 || other == own) continue;
      if (own != 0) {
        constexpr int kRipple = 2;  // A ragged stroke makes necks of this much by chance.
        if (clearance <= widest_neck_ && 2 * std::min(peaks_[own], peaks_[other]) > 3 * clearance + 2 * kRipple)
          return false;
        parents_[own] = other;
        peaks_[other] = std::max(peaks_[own], peaks_[other]);
      }
      own = other;
    }
    if (own == 0) {
      own = static_cast<int>(parents_.size());
      parents_.push_back(own);
      peaks_.push_back(clearance);
    }
    labels[at] = own;
    return true;
  }

  [[nodiscard]] bool has_neighbour(int at) const {
    const int* labels = labels_[0];
    return (labels[at - 1] | labels[at + 1] | labels[at - labels_.cols] | labels[at + labels_.cols]) != 0;
  }

 private:
  int root(int label) {
    while (parents_[label] != label) label = parents_[label] = parents_[parents_[label]];
    return label;
  }

  const Mask& clearance_;
  int widest_neck_;
  cv::Mat1i labels_;
  std::vector<int> parents_;
  std::vector<int> peaks_;
};

/// Lines across the necks that lead into wider places, whatever the strokes beside them look like: a watershed.
Mask necks_in(const Mask& walls, float size) {
  constexpr float kWidestNeck = 0.035F;  // Of a figure's size.
  const int open = std::clamp(whole(kWidestNeck * size), 4, 250);
  const cv::Rect drawn = cv::boundingRect(walls);
  Mask necks = Mask::zeros(walls.size());
  if (drawn.empty()) return necks;
  const int margin = open + open / 8 + 3;  // The distances are rough, and the border must be open.
  Mask bare;
  cv::copyMakeBorder(~walls(drawn), bare, margin, margin, margin, margin, cv::BORDER_CONSTANT, 255);
  cv::Mat1f distance;
  cv::distanceTransform(bare, distance, cv::DIST_L2, cv::DIST_MASK_3);
  const Mask clearance(distance);
  std::vector<std::vector<int>> levels(open + 1);
  for (int at = 0, end = clearance.rows * clearance.cols; at < end; ++at) {
    if (const int level = clearance.data[at]; level > 0 && level <= open) levels[level].push_back(at);
  }
  Basins basins(clearance, open);
  Mask across = Mask::zeros(bare.size());
  for (int level = open; level > 0; --level) {
    // Those beside a basin go first, so that two basins meet halfway.
    std::ranges::stable_partition(levels[level], [&](int at) { return basins.has_neighbour(at); });
    for (const int at : levels[level]) across.data[at] = basins.add(at) ? 0 : 255;
  }
  across({{margin, margin}, drawn.size()}).copyTo(necks(drawn));
  return necks;
}

}  // namespace

Bridges bridge_gaps(const Marks& marks) {
  Bridges bridges = carried_on(marks);
  bridges.all |= bridges.sure;
  const cv::Rect page({}, marks.ink.size());
  for (const cv::Point corner : {cv::Point(), page.br() - cv::Point(2, 2)}) {
    close_along(cv::Rect(0, corner.y, page.width, 2) & page, marks, bridges.all);
    close_along(cv::Rect(corner.x, 0, 2, page.height) & page, marks, bridges.all);
  }
  bridges.all |= necks_in(marks.ink | bridges.all, marks.size);
  bridges.all.setTo(0, marks.ink);
  return bridges;
}

}  // namespace pegbar::builders::page
