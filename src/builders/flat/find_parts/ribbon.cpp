#include "builders/flat/find_parts/ribbon.hpp"

#include <unordered_set>

namespace pegbar::builders::parting {
namespace {

constexpr float kStep = 4;
constexpr std::size_t kBeam = 80;
// The most that it turns in a step, and what that costs: an elbow is dear, but a wandering ribbon dearer.
constexpr float kTurn = radians(13);
constexpr float kTurnCost = 0.18F;
// The most that a side moves in or out in a step, in pixels, and what that costs.
constexpr float kSwell = 1;
constexpr float kSwellCost = 0.05F;
// A step gains where its fainter side is clearer than this.
constexpr float kDrawn = 0.38F;
// A line down the middle says that these are two things, or a fold.
constexpr float kSeamCost = 0.3F;
// A line across it that runs on past its side is no cuff, but a hem that it goes under.
constexpr float kHemCost = 0.8F;

// The search ends when it has lost this much since its best, which is about ten bare steps.
constexpr float kPatience = 3.5F;

struct Stride {
  Ball ball;
  float angle = 0;
  float score = 0;
  int before = kNone;
};

void add_strides(const Tracing& tracing, const RibbonRules& rules, const Stride& last, int index,
                 std::vector<Stride>& next) {
  for (const float turn : {0.0F, -1.0F, 1.0F}) {
    const float angle = last.angle + turn * kTurn;
    const Vec2 heading = heading_of(angle);
    const Vec2 normal = across(heading);
    const Vec2 ahead = last.ball.at + kStep * heading;
    if (!rules.allows({ahead, last.ball.radius}, heading)) continue;
    const auto crossing = [&](float aside) {
      const Vec2 at = ahead + aside * normal;
      return std::max(tracing.line_at(at, heading), tracing.line_at(at - kStep / 2 * heading, heading));
    };
    const float crossed =
        std::min(crossing(0), std::max(crossing(-last.ball.radius - 5), crossing(last.ball.radius + 5)));
    const float base = last.score - kDrawn - kTurnCost * std::abs(turn) - kSeamCost * tracing.line_at(ahead, normal) -
                       kHemCost * crossed;
    constexpr std::array kSwells{0.0F, -kSwell, kSwell};
    std::array<std::array<float, 3>, 2> sides{};
    for (int k = 0; k < 3; ++k) {
      sides[0][k] = tracing.line_at(ahead - (last.ball.radius + kSwells[k]) * normal, normal);
      sides[1][k] = tracing.line_at(ahead + (last.ball.radius + kSwells[k]) * normal, normal);
    }
    for (int k = 0; k < 9; ++k) {
      const float left = kSwells[k / 3];
      const float right = kSwells[k % 3];
      const Ball ball{ahead + (right - left) / 2 * normal, last.ball.radius + (left + right) / 2};
      if (ball.radius < rules.thinnest || ball.radius > rules.thickest) continue;
      const float depth = tracing.depth_at(ball.at);
      if (depth < 0.8F * ball.radius - 1) continue;
      const float drawn = std::min({sides[0][k / 3], sides[1][k % 3], depth < ball.radius + 2 ? rules.outline : 1});
      next.push_back({ball, angle, base + drawn - kSwellCost * (std::abs(left) + std::abs(right)), index});
    }
  }
}

/// Adds the best to `kept`, but of those that are nearly the same only one, so that the beam stays broad.
void keep_best(std::vector<Stride>& next, std::size_t most, std::vector<Stride>& kept) {
  std::ranges::make_heap(next, {}, &Stride::score);
  std::unordered_set<int> seen;
  for (auto end = next.end(); end != next.begin() && seen.size() < most; --end) {
    std::ranges::pop_heap(next.begin(), end, {}, &Stride::score);
    const Stride& stride = *(end - 1);
    const cv::Point cell = pixel_under(stride.ball.at / 3);
    const int key =
        ((cell.y * 256 + cell.x) * 64 + cvFloor(stride.ball.radius / 2)) * 64 + cvRound(stride.angle / kTurn);
    if (seen.insert(key).second) kept.push_back(stride);
  }
}

}  // namespace

Ribbon follow_ribbon(const Tracing& tracing, const std::vector<RibbonStart>& starts, const RibbonRules& rules) {
  std::vector<Stride> strides;
  strides.reserve(starts.size());
  for (const RibbonStart& start : starts) strides.push_back({start.ball, start.angle});
  int best = kNone;
  Ribbon ribbon;
  std::vector<Stride> next;
  for (int first = 0, step = 0; kStep * static_cast<float>(step) < rules.longest; ++step) {
    next.clear();
    for (int index = first; index < count(strides); ++index) add_strides(tracing, rules, strides[index], index, next);
    first = count(strides);
    keep_best(next, kBeam, strides);
    if (first == count(strides) || strides[first].score < ribbon.evidence - kPatience) break;
    if (strides[first].score <= ribbon.evidence) continue;
    best = first;
    ribbon.evidence = strides[first].score;
  }
  for (int index = best; index != kNone; index = strides[index].before) ribbon.way.push_back(strides[index].ball);
  std::ranges::reverse(ribbon.way);
  return {evened(ribbon.way), ribbon.evidence * kStep / (1 - kDrawn)};
}

}  // namespace pegbar::builders::parting
