#include "builders/flat/find_parts/stems.hpp"

#include <utility>

#include "core/lists.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders::parting {
namespace {

// A tip stands out of the balls on other ways by more than a wobble of the pen.
constexpr float kBulge = 1.05F;
constexpr float kBump = 5;
// Enough for a centipede, or a pair of hands and spiky hair.
constexpr int kMostTips = 64;

}  // namespace

Stems::Stems(const Tracing& tracing) : owners_(tracing.depth.size(), kNone) {
  cv::Point deepest;
  cv::minMaxLoc(tracing.depth, nullptr, nullptr, nullptr, &deepest);
  const image::MiddleWays ways(tracing.depth, deepest, kSize / 4);
  std::vector<bool> on_stem(owners_.total());
  for (const int tip : ways.tips(kBulge, kBump, kMostTips)) {
    for (int pixel = tip; pixel >= 0; pixel = ways.before(pixel)) on_stem[pixel] = true;
  }
  for (const int pixel : ways.reached()) {
    const int before = ways.before(pixel) < 0 ? kNone : owners_(ways.before(pixel));
    owners_(pixel) = before;
    if (on_stem[pixel] || before == kNone) {
      owners_(pixel) = size();
      if (before != kNone) knots_[before].children.push_back(size());
      Knot& knot = knots_.emplace_back();
      static_cast<Ball&>(knot) = ways.ball_at(pixel);
      knot.parent = before;
    }
    ++knots_[owners_(pixel)].area;
  }
  order_ = {0};
  measure();
}

void Stems::root_at(int root) {
  for (int knot = root, below = kNone; knot != kNone;) {
    const int above = std::exchange(knots_[knot].parent, below);
    std::erase(knots_[knot].children, below);
    if (above != kNone) knots_[knot].children.push_back(above);
    below = std::exchange(knot, above);
  }
  order_ = {root};
  measure();
}

Mask Stems::lop(int knot) {
  std::erase(knots_[knots_[knot].parent].children, knot);
  measure();
  return pixels_beyond(knot);
}

void Stems::measure() {
  order_ = beyond(root());
  for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
    Knot& knot = knots_[*index];
    std::ranges::sort(knot.children, {}, [&](int child) { return std::pair(-knots_[child].reach, child); });
    knot.tip = knot.fattest = *index;
    knot.reach = 0;
    knot.area_beyond = knot.area;
    knot.lowest = knot.at.y();
    for (const int child : knot.children) {
      knot.area_beyond += knots_[child].area_beyond;
      knot.lowest = std::max(knot.lowest, knots_[child].lowest);
      if (knots_[knots_[child].fattest].radius > knots_[knot.fattest].radius) knot.fattest = knots_[child].fattest;
    }
    if (knot.children.empty()) continue;
    const Knot& heir = knots_[knot.children.front()];
    knot.tip = heir.tip;
    knot.reach = heir.reach + (heir.at - knot.at).norm();
  }
}

std::vector<int> Stems::beyond(int knot) const {
  std::vector<int> found{knot};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const std::vector<int>& children = knots_[found[next]].children;
    found.insert(found.end(), children.begin(), children.end());
  }
  return found;
}

Way Stems::way(int from, int to) const {
  Way way{knots_[to]};
  for (int knot = to; knot != from;) way.push_back(knots_[knot = knots_[knot].parent]);
  std::ranges::reverse(way);
  return evened(way);
}

Mask Stems::pixels_beyond(int knot) const {
  std::vector<uchar> chosen(knots_.size() + 1);
  for (const int other : beyond(knot)) chosen[other + 1] = 255;
  Mask pixels(owners_.size());
  std::transform(owners_[0], owners_[0] + owners_.total(), pixels[0], [&](int owner) { return chosen[owner + 1]; });
  return pixels;
}

Way evened(const Way& way) {
  if (way.empty()) return {};
  Way even{way.front()};
  float ahead = 1;
  for (std::size_t k = 1; k < way.size(); ++k) {
    const float span = (way[k].at - way[k - 1].at).norm();
    while (ahead <= span) {
      const float share = ahead++ / span;
      even.push_back(
          {way[k - 1].at + share * (way[k].at - way[k - 1].at), std::lerp(way[k - 1].radius, way[k].radius, share)});
    }
    ahead -= span;
  }
  return even;
}

const Ball& along(const Way& way, float share) {
  return way[std::lround(std::clamp(share, 0.0F, 1.0F) * (length_of(way) - 1))];
}

float girth_of(const Way& way, float from, float to) {
  const std::span<const Ball> stretch(&along(way, from), &along(way, to) + 1);
  return median(mapped(stretch, &Ball::radius));
}

}  // namespace pegbar::builders::parting
