#include <queue>

#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

constexpr uchar kUndecided = 255;
// Of a part's radius at its joint: how far its border may move to meet a line.
constexpr float kLeeway = 0.55F;
// Crossing an edge of full contrast costs as much as this many pixels of plain paint.
constexpr float kEdgeCost = 120;

/// What the silhouette and the member's balls give it.
Mask claim_of(const Member& member, const Mask& inside) {
  Mask claim = member.own.empty() ? Mask(Mask::zeros(inside.size())) : member.own.clone();
  const int shown =
      std::min(member.hidden + cvRound(member.hidden > 0 ? member.way[member.hidden].radius : 0), count(member.way));
  const int last = member.own.empty() ? count(member.way) : std::min(member.inner + 1, count(member.way));
  if (member.kind != Kind::kHead) {
    for (int k = shown; k < last; ++k) image::stamp(claim, {member.way[k].at, member.way[k].radius + 1});
  }
  return claim & inside;
}

/// Leaves a band along the member's border undecided, but never its middle.
void loosen(const Member& member, const Mask& settled, uchar label, const Mask& inside, Mask& labels) {
  const float leeway = std::max(2.0F, kLeeway * member.way.front().radius);
  const Mask mine = (settled == label) & inside;
  const Mask others = (settled != label) & inside;
  Mask border;
  cv::dilate(others, border, cv::Mat());
  std::vector<cv::Point> pixels;
  cv::findNonZero(border & mine, pixels);
  for (const cv::Point& pixel : pixels) image::stamp(labels, {middle_of(pixel), leeway}, kUndecided);
}

/// Gives each undecided pixel to the part that reaches it over the fewest edges.
void flood(const Image& colours, const Mask& inside, Mask& labels) {
  const int width = labels.cols;
  const std::array steps{-1, 1, -width, width};
  std::vector<float> costs(labels.total());
  std::priority_queue<std::pair<float, int>> waiting;
  for (int pixel = width; pixel < static_cast<int>(labels.total()) - width; ++pixel) {
    if (inside(pixel) == 0) continue;
    if (labels(pixel) == kUndecided) {
      costs[pixel] = std::numeric_limits<float>::max();
    } else if (std::ranges::any_of(steps, [&](int step) { return labels(pixel + step) == kUndecided; })) {
      waiting.emplace(0, pixel);
    }
  }
  while (!waiting.empty()) {
    const auto [gain, pixel] = waiting.top();
    waiting.pop();
    if (-gain > costs[pixel]) continue;
    for (const int step : steps) {
      const int next = pixel + step;
      const float cost = 1 - gain + kEdgeCost * image::colour_gap(colours(pixel), colours(next)) / 255;
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      labels(next) = labels(pixel);
      waiting.emplace(-cost, next);
    }
  }
}

/// Gives the pixels outside `known` the label of the nearest inside it.
void spread(Mask& labels, const Mask& known) {
  Image spreading;
  cv::cvtColor(labels, spreading, cv::COLOR_GRAY2RGBA);
  image::spread_colour(spreading, known);
  cv::extractChannel(spreading, labels, 0);
}

}  // namespace

Mask share_pixels(const Tracing& tracing, const std::vector<Member>& members, const Image& figure) {
  std::vector<int> stack(members.size() - 1);
  std::iota(stack.begin(), stack.end(), 1);
  // A head's claim holds its ears.
  std::ranges::stable_sort(stack, {},
                           [&](int k) { return std::pair(members[k].kind != Kind::kHead, members[k].order); });
  Mask settled = Mask::zeros(tracing.inside.size());
  for (const int k : stack) settled.setTo(k, claim_of(members[k], tracing.inside));

  Mask labels = settled.clone();
  for (const int k : stack) loosen(members[k], settled, static_cast<uchar>(k), tracing.inside, labels);
  for (int k = 0; k < count(members); ++k) {
    const Way& way = members[k].way;
    for (int ball = members[k].kind == Kind::kHead ? count(way) / 2 : 0; ball < count(way); ++ball) {
      const cv::Point pixel = pixel_under(way[ball].at);
      if (k > 0 && tracing.frame.contains(pixel) && settled(pixel) == k) labels(pixel) = settled(pixel);
    }
  }
  flood(tracing.colours, tracing.inside, labels);
  settled.copyTo(labels, labels == kUndecided);
  spread(labels, tracing.inside);
  cv::resize(labels(tracing.frame), labels, figure.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  return labels;
}

}  // namespace pegbar::builders::parting
