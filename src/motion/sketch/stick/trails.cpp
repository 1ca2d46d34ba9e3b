#include "motion/sketch/stick/trails.hpp"

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "geometry/surface.hpp"

namespace pegbar::motion::sketch {
namespace {

/// How far a piece may stray from its stroke, beyond the shake of the hand.
constexpr float kStraightness = 0.007F;
/// The widest gaps that a trail leaps: between two ends, from an end to the middle of a stroke, and at a crossing.
constexpr std::array kWidestGaps{0.09F, 0.06F, 0.02F};
/// Bounds on the gap that a hand leaves between strokes that are meant to meet.
constexpr float kNeatGap = 0.008F;
constexpr float kSloppyGap = 0.025F;
/// The worth of a stroke with no end at another stroke, with one on its middle, one at its end, and both.
constexpr std::array kWorths{0.3F, 0.5F, 0.8F, 1.0F};
/// The cost of leaving or joining a stroke in its middle.
constexpr float kMidStroke = 3.5F;
/// Lines that are nearer than this, and parallel, may be one line drawn twice.
constexpr float kAlongside = 0.02F;
/// The cost of starting or stopping where just two strokes meet, which are likelier one line.
constexpr float kBreakingOff = 2.5F;
/// An end leaps only to where costs at most this much more than its cheapest leap.
constexpr float kLeapMargin = 3;
constexpr int kTrailsPerKnot = 90;
/// How many trails from one knot may end with the same step. More would differ only in how they cross a junction.
constexpr int kArrivals = 2;
constexpr float kDearestTrail = 14;
constexpr float kLongestTrail = 2.2F;

/// Douglas and Peucker's subdivision.
void find_corners(const Stroke& stroke, int first, int last, float tolerance, std::map<int, bool>& knots) {
  int corner = kNone;
  float farthest = tolerance;
  for (int i = first + 1; i < last; ++i) {
    const float distance = geometry::distance_to_segment(stroke[i], stroke[first], stroke[last]);
    if (distance <= farthest) continue;
    farthest = distance;
    corner = i;
  }
  if (corner == kNone) return;
  knots[corner] = false;
  find_corners(stroke, first, corner, tolerance, knots);
  find_corners(stroke, corner, last, tolerance, knots);
}

Vec2 tangent_at(const Stroke& stroke, int sample) {
  return (stroke[std::min(sample + 1, count(stroke) - 1)] - stroke[std::max(sample - 1, 0)]).normalized();
}

/// Whether another stroke ends within that distance of one's end.
bool is_met(const Ink& ink, const Stroke& stroke, const Vec2& end, float distance) {
  return std::ranges::any_of(ink.strokes, [&](const Stroke& other) {
    return &other != &stroke && std::min((other.front() - end).norm(), (other.back() - end).norm()) < distance;
  });
}

/// Adds the places where `other` ends near the stroke or crosses it.
void find_meetings(const Ink& ink, const Stroke& stroke, const Stroke& other, std::map<int, bool>& knots) {
  for (int j = 0; j < count(other); ++j) {
    const auto nearest =
        std::ranges::min_element(stroke, {}, [&](const Vec2& point) { return (point - other[j]).squaredNorm(); });
    const int sample = static_cast<int>(nearest - stroke.begin());
    const float gap = (*nearest - other[j]).norm();
    const bool is_end = j == 0 || j + 1 == count(other);
    if (gap > (is_end ? kWidestGaps[1] : 0.75F * kSpacing)) continue;
    if (is_end && gap > kNeatGap && is_met(ink, other, other[j], gap + kSpacing / 2)) continue;
    if (!is_end && std::abs(tangent_at(stroke, sample).dot(tangent_at(other, j))) > 0.8F) continue;
    const auto near = knots.lower_bound(sample - 1);
    if (near == knots.end() || near->first > sample + 1) {
      knots[sample] = true;
    } else if (near->first != 0 && near->first != count(stroke) - 1) {
      near->second = true;
    }
  }
}

std::vector<Knot> find_knots(const Ink& ink) {
  std::vector<Knot> knots;
  for (int index = 0; index < count(ink.strokes); ++index) {
    const Stroke& stroke = ink.strokes[index];
    const int last = count(stroke) - 1;
    std::map<int, bool> forks{{0, false}, {last, false}};
    find_corners(stroke, 0, last, kStraightness + 1.2F * ink.shake, forks);
    for (const Stroke& other : ink.strokes) {
      if (&other != &stroke) find_meetings(ink, stroke, other, forks);
    }
    for (const auto& [sample, fork] : forks)
      knots.push_back({stroke[sample], index, sample, sample == 0, sample == last, fork});
  }
  for (Knot& knot : knots) {
    const auto meets = [&](const Knot& other) { return other.is_end() && (other.at - knot.at).norm() < 1e-4F; };
    if (knot.is_end()) knot.fork = std::ranges::count_if(knots, meets) > 2;
  }
  return knots;
}

std::vector<TrailMap::Overlap> overlaps_of(const TrailMap& map, int piece) {
  std::vector<TrailMap::Overlap> overlaps;
  const Vec2& start = map.knots[piece].at;
  const Vec2 along = (map.knots[piece + 1].at - start).normalized();
  for (int other = 0; other < count(map.knots); ++other) {
    if (other == piece || map.lengths[other] == 0) continue;
    const Vec2 from = map.knots[other].at - start;
    const Vec2 to = map.knots[other + 1].at - start;
    const float low = std::max(0.0F, std::min(from.dot(along), to.dot(along)));
    const float high = std::min(map.lengths[piece], std::max(from.dot(along), to.dot(along)));
    if (high <= low || std::abs(along.dot(to - from)) < 0.9F * map.lengths[other]) continue;
    if (geometry::distance_to_segment(Vec2(along * (low + high) / 2), from, to) > kAlongside) continue;
    overlaps.push_back({other, (high - low) / map.lengths[other]});
  }
  return overlaps;
}

struct Leap {
  int to;
  float cost;
};

float mid_stroke_cost(const Knot& knot) {
  return knot.is_end() ? 0 : kMidStroke;
}

std::vector<Leap> leaps_from(const std::vector<Knot>& knots, int from, float usual_gap) {
  std::vector<Leap> leaps{{from, 0}};
  const Knot& here = knots[from];
  for (int to = 0; to < count(knots); ++to) {
    const Knot& there = knots[to];
    const float gap = (there.at - here.at).norm();
    const int middles = static_cast<int>(!here.is_end()) + static_cast<int>(!there.is_end());
    if (there.stroke == here.stroke || gap > kWidestGaps[middles]) continue;
    leaps.push_back({to, 5 * std::log(std::max(1.0F, gap / (2 * usual_gap))) + 0.2F * gap / usual_gap +
                             mid_stroke_cost(here) + mid_stroke_cost(there)});
  }
  float cheapest = kDearestTrail;
  for (const Leap& leap : leaps) cheapest = leap.to == from && here.is_end() ? cheapest : std::min(cheapest, leap.cost);
  const float dearest = here.is_end() ? cheapest + kLeapMargin : 2 * kMidStroke + 1;
  std::erase_if(leaps, [&](const Leap& leap) {
    return leap.cost > dearest || (!here.is_end() && !here.fork && leap.to != from);
  });
  return leaps;
}

/// From a knot to the nearest of another stroke, or to the nearest end of one.
float gap_at(const std::vector<Knot>& knots, const Knot& knot, bool to_end) {
  float least = 1;
  for (const Knot& other : knots) {
    if (other.stroke != knot.stroke && (other.is_end() || !to_end))
      least = std::min(least, (other.at - knot.at).norm());
  }
  return least;
}

float usual_gap_of(const std::vector<Knot>& knots) {
  std::vector<float> gaps;
  for (const Knot& knot : knots) {
    const float gap = gap_at(knots, knot, false);
    if (knot.is_end() && gap < 2 * kSloppyGap) gaps.push_back(gap);
  }
  return std::clamp(quantile(gaps, 0.65F, kSloppyGap), kNeatGap, kSloppyGap);
}

std::vector<float> worths_of(const std::vector<Knot>& knots, int strokes, float usual_gap) {
  std::vector<int> touches(strokes);
  for (const Knot& knot : knots) {
    if (!knot.is_end()) continue;
    const auto touch = [&](bool end) { return static_cast<int>(gap_at(knots, knot, end) < 2.5F * usual_gap); };
    touches[knot.stroke] += touch(false) + touch(true);
  }
  return mapped(knots, [&](const Knot& knot) { return kWorths[std::min(touches[knot.stroke], 3)]; });
}

/// The cheapest and straightest trails from a knot, best first.
class Explorer {
 public:
  Explorer(const TrailMap& map, const std::vector<std::vector<Leap>>& leaps) : map_(map), leaps_(leaps) {}

  std::vector<Trail> from(int start) {
    const Knot& knot = map_.knots[start];
    trails_.clear();
    offers_.clear();
    arrivals_.assign(2 * map_.knots.size(), 0);
    if (!knot.is_end() && !knot.fork) return {};
    offer(kNone, {start, knot.is_end() ? stopping_cost(start) : kMidStroke / 3});
    while (!offers_.empty() && count(trails_) < kTrailsPerKnot) {
      std::ranges::pop_heap(offers_, std::greater{}, &Offer::rank);
      const Offer best = offers_.back();
      offers_.pop_back();
      if (arrivals(best.step)++ >= kArrivals) continue;
      accept(best);
      for (const Leap& leap : leaps_[trails_.back().steps.back().to]) offer(count(trails_) - 1, leap);
    }
    std::erase_if(trails_, [&](const Trail& trail) {
      const Knot& end = map_.knots[trail.steps.back().to];
      return !end.is_end() && !end.fork;
    });
    for (Trail& trail : trails_) trail.cost += stopping_cost(trail.steps.back().to);
    return std::move(trails_);
  }

 private:
  struct Offer {
    int trail;
    Trail::Step step;
    float length;
    float turning;
    float cost;

    [[nodiscard]] float rank() const { return cost + 0.3F * turning + length; }
  };

  [[nodiscard]] float stopping_cost(int knot) const {
    if (!map_.knots[knot].is_end()) return kMidStroke;
    const auto is_neat = [&](const Leap& leap) { return leap.to != knot && leap.cost < 1.5F; };
    return std::ranges::count_if(leaps_[knot], is_neat) == 1 ? kBreakingOff : 0;
  }

  int& arrivals(const Trail::Step& step) { return arrivals_[2 * step.piece() + static_cast<int>(step.to < step.from)]; }

  [[nodiscard]] Vec2 span(const Trail::Step& step) const { return map_.knots[step.to].at - map_.knots[step.from].at; }

  void offer(int index, const Leap& leap) {
    for (const int direction : {-1, 1}) {
      if (direction < 0 ? map_.knots[leap.to].first : map_.knots[leap.to].last) continue;
      const Trail::Step step{leap.to, leap.to + direction};
      if (arrivals(step) >= kArrivals) continue;
      Offer next{index, step, map_.lengths[step.piece()], 0, leap.cost};
      if (index != kNone) {
        const Trail& trail = trails_[index];
        if (std::ranges::contains(trail.steps, step.piece(), &Trail::Step::piece)) continue;
        const Vec2 before = span(trail.steps.back());
        next.turning =
            trail.turning + std::atan2(std::abs(geometry::cross(before, span(step))), before.dot(span(step)));
        next.length +=
            trail.length + (map_.knots[leap.to].at - map_.knots[trail.steps.back().to].at).dot(before.normalized());
        next.cost += trail.cost;
      }
      if (next.cost > kDearestTrail || next.length > kLongestTrail || next.length <= 0) continue;
      offers_.push_back(next);
      std::ranges::push_heap(offers_, std::greater{}, &Offer::rank);
    }
  }

  void accept(const Offer& taken) {
    Trail trail{{}, taken.length, taken.turning, taken.cost};
    if (taken.trail != kNone) {
      trail.steps.reserve(trails_[taken.trail].steps.size() + 1);
      trail.steps = trails_[taken.trail].steps;
    }
    trail.steps.push_back(taken.step);
    trails_.push_back(std::move(trail));
  }

  const TrailMap& map_;
  const std::vector<std::vector<Leap>>& leaps_;
  std::vector<Trail> trails_;
  std::vector<Offer> offers_;
  std::vector<int> arrivals_;
};

}  // namespace

TrailMap map_trails(const Ink& ink) {
  TrailMap map;
  map.knots = find_knots(ink);
  map.merged = std::ranges::any_of(map.knots, [](const Knot& knot) { return knot.is_end() && knot.fork; });
  const int knots = count(map.knots);
  map.lengths.resize(knots);
  map.overlaps.resize(knots);
  map.trails.resize(knots);
  const float usual_gap = usual_gap_of(map.knots);
  map.worths = worths_of(map.knots, count(ink.strokes), usual_gap);
  std::vector<std::vector<Leap>> leaps(knots);
  for (int knot = 0; knot < knots; ++knot) {
    if (!map.knots[knot].last) map.lengths[knot] = (map.knots[knot + 1].at - map.knots[knot].at).norm();
    leaps[knot] = leaps_from(map.knots, knot, usual_gap);
  }
  Explorer explorer(map, leaps);
  for (int knot = 0; knot < knots; ++knot) {
    if (map.lengths[knot] > 0) map.overlaps[knot] = overlaps_of(map, knot);
    map.trails[knot] = explorer.from(knot);
  }
  return map;
}

Stroke ink_of(const Ink& ink, const TrailMap& map, const Trail::Step& step) {
  const Knot& first = map.knots[step.piece()];
  const auto begin = ink.strokes[first.stroke].begin();
  Stroke part(begin + first.sample, begin + map.knots[step.piece() + 1].sample + 1);
  if (step.to < step.from) std::ranges::reverse(part);
  return part;
}

}  // namespace pegbar::motion::sketch
