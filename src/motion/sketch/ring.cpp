#include <algorithm>

#include "motion/sketch/ink.hpp"

namespace pegbar::motion::sketch {
namespace {

/// In units. A smaller ring is a hand, an eye or a marked joint.
constexpr float kSmallestHead = 0.03F;
/// How far from a circle a head may be, as a share of its radius. An egg is within it.
constexpr float kRoundness = 0.22F;
constexpr int kSectors = 24;
/// A head may be left open for the neck, or where the pen was lifted.
constexpr int kFewestSectors = 20;

/// The circle that fits best, by least squares on its equation.
Ring circle_through(const Stroke& points) {
  Vec2 mean = Vec2::Zero();
  for (const Vec2& point : points) mean += point / count(points);
  Eigen::Matrix2f moments = Eigen::Matrix2f::Zero();
  Vec2 skew = Vec2::Zero();
  for (const Vec2& point : points) {
    const Vec2 off = point - mean;
    moments += off * off.transpose();
    skew += off * off.squaredNorm() / 2;
  }
  if (moments.determinant() < 1e-3F * square(moments.trace())) return {};
  Ring ring{mean + moments.inverse() * skew};
  for (const Vec2& point : points) ring.radius += (point - ring.centre).norm() / static_cast<float>(count(points));
  return ring;
}

bool lies_on(const Ring& ring, const Vec2& point) {
  return std::abs((point - ring.centre).norm() - ring.radius) < kRoundness * ring.radius;
}

bool runs_round(const Ring& ring, const Stroke& stroke) {
  int round = 0;
  for (int i = 1; i < count(stroke); ++i) {
    const Vec2 outward = (stroke[i] - ring.centre).normalized();
    const bool sideways = std::abs(outward.dot((stroke[i] - stroke[i - 1]).normalized())) < 0.5F;
    round += static_cast<int>(lies_on(ring, stroke[i]) && sideways);
  }
  return 6 * round >= 5 * (count(stroke) - 1);
}

/// Whether the strokes that run round the ring close it.
bool is_drawn(const Ring& ring, const Stroke& arcs) {
  std::array<bool, kSectors> inked{};
  for (const Vec2& point : arcs) {
    const Vec2 off = point - ring.centre;
    const float turns = std::atan2(off.y(), off.x()) / (2 * kPi) + 1;
    const float half_step = kSpacing / (4 * kPi * ring.radius);
    for (const float at : {turns - half_step, turns, turns + half_step}) {
      inked[static_cast<int>(at * kSectors) % kSectors] = true;
    }
  }
  return std::ranges::count(inked, true) >= kFewestSectors;
}

Stroke arcs_of(const Ring& ring, const Ink& ink) {
  Stroke arcs;
  for (const Stroke& stroke : ink.strokes) {
    if (runs_round(ring, stroke)) arcs.insert(arcs.end(), stroke.begin(), stroke.end());
  }
  return arcs;
}

/// Cuts off a loop at either end of a stroke, as when the head and the body are drawn without lifting the pen.
void part_loops(Ink& ink) {
  for (int index = count(ink.strokes) - 1; index >= 0; --index) {
    Stroke stroke = ink.strokes[index];
    for (int end = 0; end < 2; ++end) {
      std::ranges::reverse(stroke);
      const int shortest = static_cast<int>(2 * kPi * kSmallestHead / kSpacing);
      if (count(stroke) < 2 * shortest || runs_round(circle_through(stroke), stroke)) break;
      const auto back = std::ranges::min_element(stroke.begin() + shortest, stroke.end(), {},
                                                 [&](const Vec2& point) { return (point - stroke[0]).norm(); });
      const Stroke loop(stroke.begin(), back + 1);
      if (stroke.end() - back < 3 || (*back - stroke[0]).norm() > 0.1F * length_of(loop)) continue;
      if (!runs_round(circle_through(loop), loop)) continue;
      ink.strokes[index].assign(back, stroke.end());
      ink.strokes.push_back(loop);
      break;
    }
  }
}

}  // namespace

std::optional<Ring> take_ring(Ink& ink) {
  part_loops(ink);
  Ring head;
  for (const Stroke& stroke : ink.strokes) {
    const Ring guess = circle_through(stroke);
    if (guess.radius < kSmallestHead || length_of(stroke) < guess.radius || !runs_round(guess, stroke)) continue;
    const Ring ring = circle_through(arcs_of(guess, ink));
    if (ring.radius > std::max(head.radius, kSmallestHead) && is_drawn(ring, arcs_of(ring, ink))) head = ring;
  }
  if (head.radius == 0) return std::nullopt;
  const auto is_within = [&](const Vec2& point) { return (point - head.centre).norm() < 0.9F * head.radius; };
  std::erase_if(ink.strokes, [&](const Stroke& stroke) {
    return runs_round(head, stroke) || std::ranges::all_of(stroke, is_within);
  });
  return head;
}

}  // namespace pegbar::motion::sketch
