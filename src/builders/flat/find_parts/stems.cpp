#include "builders/flat/find_parts/stems.hpp"

#include <ranges>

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
// Of a stem's radius. A way that comes as near joins it, or two would run side by side through a thick neck.
constexpr float kCore = 0.25F;

/// Gives the knot the pixels of its core that are nearer to it than to any other.
void claim_core(const Ball& ball, int knot, cv::Mat1i& owners, cv::Mat1f& gaps) {
  const int core = cvFloor(kCore * ball.radius);
  const cv::Point centre = pixel_under(ball.at);
  for (int y = -core; y <= core; ++y) {
    for (int x = -core; x <= core; ++x) {
      const cv::Point pixel = centre + cv::Point(x, y);
      const auto gap = static_cast<float>(x * x + y * y);
      if (x * x + y * y > core * core || gap >= gaps(pixel)) continue;
      gaps(pixel) = gap;
      owners(pixel) = knot;
    }
  }
}

}  // namespace

Stems::Stems(const cv::Mat1f& depth) : owners_(depth.size(), kNone) {
  cv::Point deepest;
  cv::minMaxLoc(depth, nullptr, nullptr, nullptr, &deepest);
  const image::MiddleWays ways(depth, deepest, kSize / 4);
  cv::Mat1f gaps(owners_.size(), square(kSize));
  const auto add = [&](int pixel, int parent) {
    if (parent != kNone) knots_[parent].children.push_back(size());
    Knot& knot = knots_.emplace_back();
    static_cast<Ball&>(knot) = ways.ball_at(pixel);
    knot.parent = parent;
    claim_core(knot, size() - 1, owners_, gaps);
    return size() - 1;
  };
  add(ways.reached().front(), kNone);
  for (const int tip : ways.tips(kBulge, kBump, kMostTips)) {
    std::vector<int> pixels;
    int pixel = tip;
    for (; owners_(pixel) == kNone; pixel = ways.before(pixel)) pixels.push_back(pixel);
    for (int last = owners_(pixel); !pixels.empty(); pixels.pop_back()) last = add(pixels.back(), last);
  }
  for (const int pixel : ways.reached()) {
    if (owners_(pixel) == kNone) owners_(pixel) = owners_(ways.before(pixel));
    ++knots_[owners_(pixel)].area;
  }
  order_ = {0};
  measure();
}

void Stems::root_near(const Vec2& point) {
  const int root = std::ranges::min(order_, {}, [&](int knot) { return (knots_[knot].at - point).norm(); });
  for (int knot = root, below = kNone; knot != kNone;) {
    const int above = std::exchange(knots_[knot].parent, below);
    std::erase(knots_[knot].children, below);
    if (above != kNone) knots_[knot].children.push_back(above);
    below = std::exchange(knot, above);
  }
  order_ = {root};
  measure();
}

void Stems::measure() {
  order_ = beyond(root());
  for (const int index : order_ | std::views::reverse) {
    Knot& knot = knots_[index];
    std::ranges::sort(knot.children, {}, [&](int child) { return std::pair(-knots_[child].reach, child); });
    knot.tip = index;
    knot.reach = 0;
    knot.area_beyond = knot.area;
    knot.lowest = knot.at.y();
    for (const int child : knot.children) {
      knot.area_beyond += knots_[child].area_beyond;
      knot.lowest = std::max(knot.lowest, knots_[child].lowest);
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
  // A way from a corner of the trunk may pass through the knot's core.
  Mask near = Mask::zeros(owners_.size());
  for (const int other : beyond(knot))
    image::stamp(near, {knots_[other].at, kBulge * knots_[other].radius + 2 * kBump});
  return pixels & near;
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
