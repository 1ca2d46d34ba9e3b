#include <queue>

#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "core/lists.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

constexpr uchar kUndecided = 255;
// Of a part's radius at its joint: how far its border may move to meet a line.
constexpr float kLeeway = 0.55F;
// Crossing an edge of full contrast costs as much as this many pixels of plain paint.
constexpr float kEdgeCost = 120;

// In the tracing's pixels: wide enough to hold an ink line.
constexpr int kInkBand = 5;

float leeway_of(const Member& member) {
  return std::max(2.0F, (member.kind == Kind::kLeg ? 2 * kLeeway : kLeeway) * member.way.front().radius);
}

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

/// Leaves a band along a member's border undecided.
void loosen(const Mask& settled, int label, float leeway, const Mask& inside, Mask& labels) {
  Mask border;
  cv::dilate((settled != label) & inside, border, cv::Mat());
  std::vector<cv::Point> pixels;
  cv::findNonZero(border & inside & (settled == label), pixels);
  for (const cv::Point& pixel : pixels) image::stamp(labels, {middle_of(pixel), leeway}, kUndecided);
}

/// Gives each undecided pixel to the part that reaches it over the fewest edges. `into_ink` is, by part, the share of
/// an edge's cost that it pays where the paint darkens. The picture's rim must be decided.
void flood(const Image& colours, float edge_cost, const std::vector<float>& into_ink, Mask& labels) {
  const std::array steps{-1, 1, -labels.cols, labels.cols};
  std::vector<float> costs(labels.total());
  std::priority_queue<std::pair<float, int>> waiting;
  for (int pixel = 0; pixel < count(costs); ++pixel) {
    if (labels(pixel) != kUndecided || colours(pixel)[3] == 0) continue;
    costs[pixel] = std::numeric_limits<float>::max();
    for (const int step : steps) {
      if (labels(pixel + step) != kUndecided && colours(pixel + step)[3] > 0) waiting.emplace(0, pixel + step);
    }
  }
  const auto light = [&](int pixel) { return colours(pixel)[0] + colours(pixel)[1] + colours(pixel)[2]; };
  while (!waiting.empty()) {
    const auto [gain, pixel] = waiting.top();
    waiting.pop();
    if (-gain > costs[pixel]) continue;
    for (const int step : steps) {
      const int next = pixel + step;
      if (next < 0 || next >= count(costs) || costs[next] == 0) continue;
      const float share = light(next) < light(pixel) ? into_ink[labels(pixel)] : 1;
      const float cost = 1 - gain + share * edge_cost * image::colour_gap(colours(pixel), colours(next)) / 255;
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

/// In the tracing's pixels.
Mask rough_labels(const Tracing& tracing, const std::vector<Member>& members) {
  std::vector<int> stack(members.size() - 1);
  std::iota(stack.begin(), stack.end(), 1);
  // A head's claim holds its ears.
  std::ranges::stable_sort(stack, {},
                           [&](int k) { return std::pair(members[k].kind == Kind::kEar, members[k].order); });
  Mask settled = Mask::zeros(tracing.inside.size());
  for (const int k : stack) settled.setTo(k, claim_of(members[k], tracing.inside));

  Mask labels = settled.clone();
  for (const int k : stack) loosen(settled, k, leeway_of(members[k]), tracing.inside, labels);
  for (const int k : stack) {
    // A limb's middle is its own, but for where it meets its parent.
    const Member& member = members[k];
    const int first = std::min(
        member.hidden + cvRound(leeway_of(member) * (member.hidden > 0 && member.inner == member.hidden ? 2.0F : 1.0F)),
        count(member.way) * 3 / 4);
    for (int ball = first; ball < count(member.way); ++ball) {
      const cv::Point pixel = pixel_under(member.way[ball].at);
      if (tracing.frame.contains(pixel) && std::cmp_equal(settled(pixel), k)) labels(pixel) = settled(pixel);
    }
  }
  Image colours;
  tracing.colours.copyTo(colours, tracing.inside);
  flood(colours, kEdgeCost, std::vector(members.size(), 1.0F), labels);
  settled.copyTo(labels, labels == kUndecided);
  spread(labels, tracing.inside);
  return labels;
}

}  // namespace

Mask share_pixels(const Tracing& tracing, const std::vector<Member>& members, const Image& figure) {
  const Mask rough = rough_labels(tracing, members)(tracing.frame);
  Mask band;
  cv::morphologyEx(rough.clone(), band, cv::MORPH_GRADIENT,
                   cv::getStructuringElement(cv::MORPH_ELLIPSE, {kInkBand, kInkBand}));
  Mask labels;
  cv::resize(rough, labels, figure.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  if (std::min(figure.rows, figure.cols) < 3) return labels;
  cv::resize(band, band, figure.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  cv::rectangle(band, cv::Rect({0, 0}, band.size()), 0);

  // At full size the borders settle on their lines, and a line goes to the nearer part, whose outline it is.
  const auto [farthest, nearest] = std::ranges::minmax(mapped(members, &Member::order));
  const std::vector<float> into_ink = mapped(members, [&, from = farthest, to = nearest](const Member& member) {
    return std::lerp(1.0F, 0.2F, static_cast<float>(member.order - from) / static_cast<float>(to - from + 1));
  });
  Mask fine = labels.clone();
  fine.setTo(kUndecided, band);
  flood(figure.clone(), kEdgeCost * static_cast<float>(figure.cols) / static_cast<float>(rough.cols), into_ink, fine);
  fine.copyTo(labels, fine != kUndecided);
  return labels;
}

}  // namespace pegbar::builders::parting
