#include "motion/sketch/outline/figure.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "motion/sketch/outline/branches.hpp"

namespace pegbar::motion::sketch {
namespace {

using Way = std::vector<Ball>;

/// Inward from a tip, a head's middle is where the balls stop growing this fast. Slower rates pass a brim or an ear.
constexpr std::array kSwellings{0.5F, 0.35F, 0.25F, 0.15F};
/// Shares of the way from the neck to a foot: where legs usually part, and where the hips are if they part lower.
constexpr float kUsualFork = 0.4F;
constexpr float kLowestHips = 0.55F;
/// Two ways are one while they are within this share of the radius there.
constexpr float kTogether = 0.3F;
/// A shorter part is a bump, not a limb.
constexpr float kShortestLimb = 0.05F;
/// The costs of a limb that is not seen, of a unit's length of a part that is no limb, and of standing on the head.
constexpr float kMissingCost = 1;
constexpr float kSpareCost = 6;
constexpr float kUpsideDownCost = 3.5F;
/// Those of a head as thin as a shin, of a unit's length of neck, of hips with no width, and of legs that part high.
constexpr float kThinHeadCost = 2;
constexpr float kStalkCost = 9;
constexpr float kThinHipsCost = 2;
constexpr float kShortTrunkCost = 10;
/// That of another round part as stout as the head, which is how a chest looks that is taken for the head.
constexpr float kSecondHeadCost = 3;
/// How stout one leg is, of two that lie together.
constexpr float kLegOfPair = 0.6F;
/// In legs.
constexpr float kLongestArm = 1.3F;
/// In pixels.
constexpr int kShortestTrunk = 3;

Stroke line_of(std::span<const Ball> way) {
  return mapped(way, &Ball::at);
}

/// For how many of its balls a way runs with another from the same root.
int shared(const Way& one, const Way& other) {
  int place = 0;
  for (int beside = 0; place < count(one); ++place) {
    const auto distance = [&](int to) { return (other[to].at - one[place].at).norm(); };
    while (beside + 1 < count(other) && distance(beside + 1) <= distance(beside)) ++beside;
    if (distance(beside) > kTogether * one[place].radius + Grid::kPixel) break;
  }
  return place;
}

/// The part of a way that is outside the trunk, short of where it turns to a corner of its end.
std::span<const Ball> clear_part(const Way& way, std::span<const Ball> trunk) {
  const auto is_in_trunk = [&](const Ball& ball) {
    return std::ranges::any_of(trunk, [&](const Ball& in) { return (ball.at - in.at).norm() < 0.9F * in.radius; });
  };
  int first = count(way) - 1;
  while (first > 0 && !is_in_trunk(way[first - 1])) --first;
  int last = (first + count(way)) / 2;
  while (last + 1 < count(way) && (way[last].at - way.back().at).norm() > 1.5F * way[last].radius) ++last;
  return std::span(way).subspan(first, last + 1 - first);
}

float stoutest(std::span<const Ball> balls) {
  return std::ranges::max(balls, {}, &Ball::radius).radius;
}

/// The cost of twins that are missing or unlike in length.
float mismatch_of(const std::vector<Stroke>& limbs) {
  if (count(limbs) < 2) return kMissingCost * static_cast<float>(2 - count(limbs));
  return std::min(kMissingCost,
                  square(std::log((length_of(limbs[0]) + kShortestLimb) / (length_of(limbs[1]) + kShortestLimb))));
}

/// The way from the head to the end of the longer leg, and places along it.
struct Backbone {
  const Way& way;
  int neck = 0;
  int hips = 0;
  float fork = 0;  ///< The share of the way from the neck at which the legs part.

  [[nodiscard]] const Ball& head() const { return way.front(); }
  [[nodiscard]] float below_neck() const { return static_cast<float>(count(way) - neck); }
};

Backbone backbone_of(const Way& longer, const Way& shorter) {
  Backbone back{longer};
  while (back.neck + 1 < count(longer) && (longer[back.neck].at - back.head().at).norm() < back.head().radius)
    ++back.neck;
  back.fork = static_cast<float>(shared(longer, shorter) - back.neck) / back.below_neck();
  back.hips = back.neck + static_cast<int>(back.below_neck() * (back.fork > kLowestHips ? kUsualFork : back.fork)) - 1;
  return back;
}

/// A person is upright, with a head that is stouter than a shin and on no long stalk, and with stout hips halfway down.
float strangeness_of(const Backbone& back) {
  const Way& way = back.way;
  const Ball& hips = way[back.hips];
  const Ball& shin = way[(back.hips + 2 * count(way)) / 3];
  const float shin_radius = back.fork > kLowestHips ? kLegOfPair * shin.radius : shin.radius;
  int stalk = back.neck;
  while (stalk < back.hips && way[stalk].radius < 0.75F * hips.radius) ++stalk;
  return kUpsideDownCost * (1 - (back.head().at - shin.at).normalized().y()) / 2 +
         kThinHeadCost * std::min(2.0F, shin_radius / back.head().radius) +
         kStalkCost * (way[stalk].at - way[back.neck].at).norm() +
         kThinHipsCost * (1 - hips.radius / stoutest(std::span(way).subspan(back.neck))) +
         kShortTrunkCost * square(std::min(0.0F, back.fork - kUsualFork));
}

/// Takes the longest ways that leave the trunk for arms, and charges for the rest. `taken` are the legs'.
void add_arms(const std::vector<Way>& ways, std::vector<const Way*> taken, const Backbone& back,
              OutlinedFigure& figure) {
  for (const Way& way : ways) {
    if (std::ranges::contains(taken, &way)) continue;
    const int parting = std::ranges::max(mapped(taken, [&](const Way* other) { return shared(way, *other); }));
    const std::span<const Ball> part = clear_part(way, std::span(way).first(parting));
    const float length = length_of(line_of(part));
    const bool is_on_head = 2 * parting < back.neck;
    const float girth = stoutest(part) / back.head().radius;
    const float roundness = 1 - smoothstep(2, 4, length / stoutest(part));
    figure.cost += kSecondHeadCost * (is_on_head ? square(girth) : roundness * smoothstep(0.55F, 1.1F, girth));
    if (length < kShortestLimb) continue;
    taken.push_back(&way);
    // What sprouts from the head is an ear or a hat, unless it is long.
    if (count(figure.arms) < 2 && parting <= back.hips && (!is_on_head || length > 2 * back.head().radius)) {
      figure.arms.push_back(line_of(part));
      figure.cost += kSpareCost * std::max(0.0F, length - kLongestArm * length_of(figure.legs.front()));
    } else {
      figure.cost += kSpareCost * length;
    }
  }
}

/// The figure whose legs are two of the ways from its head, or one of them twice.
std::optional<OutlinedFigure> figure_on(const std::vector<Way>& ways, const Way& longer, const Way& shorter) {
  const Backbone back = backbone_of(longer, shorter);
  if (back.hips < back.neck + kShortestTrunk) return std::nullopt;
  OutlinedFigure figure{back.head().at, longer[back.neck].at, longer[back.hips].at, {}, {}, strangeness_of(back)};
  std::vector<const Way*> legs{&longer};
  if (&shorter != &longer) legs.push_back(&shorter);
  for (const Way* leg : legs) {
    figure.legs.push_back(line_of(clear_part(*leg, std::span(longer).first(back.hips + 1))));
    if (length_of(figure.legs.back()) < kShortestLimb) return std::nullopt;
  }
  add_arms(ways, legs, back, figure);
  figure.cost += mismatch_of(figure.arms) + mismatch_of(figure.legs);
  return figure;
}

std::vector<Vec2> likely_heads(const Branches& from_middle, const std::vector<Vec2>& tips) {
  std::vector<Vec2> heads;
  for (const Vec2& tip : tips) {
    const Way way = from_middle.way_to(tip);
    if (way.empty()) continue;
    for (const float swelling : kSwellings) {
      const Ball head =
          std::ranges::max(way, {}, [&](const Ball& ball) { return ball.radius - swelling * (ball.at - tip).norm(); });
      const auto is_same = [&](const Vec2& other) { return (other - head.at).norm() < head.radius / 2; };
      if (head.radius > Grid::kPixel && std::ranges::none_of(heads, is_same)) heads.push_back(head.at);
    }
  }
  return heads;
}

}  // namespace

std::optional<OutlinedFigure> find_figure(const Region& whole) {
  const Region region = with_loops_cut(whole);
  cv::Point deepest;
  cv::minMaxLoc(region.depth, nullptr, nullptr, nullptr, &deepest);
  const Vec2 middle = region.grid.from_pixels(Vec2(deepest.x + 0.5, deepest.y + 0.5));
  const Branches from_middle(region, middle);
  std::vector<Vec2> heads = likely_heads(from_middle, from_middle.tips());
  heads.push_back(middle);
  std::optional<OutlinedFigure> best;
  for (const Vec2& head : heads) {
    const Branches branches(region, head);
    const std::vector<Vec2> tips = branches.tips();
    const std::vector<Way> ways = mapped(tips, [&](const Vec2& tip) { return branches.way_to(tip); });
    for (int one = 0; one < count(ways); ++one) {
      for (int other = one; other < count(ways); ++other) {
        std::optional<OutlinedFigure> figure = figure_on(ways, ways[one], ways[other]);
        if (figure && (!best || figure->cost < best->cost)) best = std::move(figure);
      }
    }
  }
  return best;
}

}  // namespace pegbar::motion::sketch
