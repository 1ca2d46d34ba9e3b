#include "motion/sketch/outline/follow.hpp"

#include <algorithm>
#include <limits>

#include "geometry/surface.hpp"
#include "motion/sketch/stick/attempt.hpp"

namespace pegbar::motion::sketch {
namespace {

constexpr int kSteps = 24;
/// The steps along a limb's line between which its elbow or knee may be, and the fewest from there to a hand or foot.
/// An elbow may be later, since a forearm often ends hidden against the body.
constexpr int kFirstBend = 6;
constexpr int kLastKnee = 15;
constexpr int kLastElbow = 18;
constexpr int kShortestLower = 3;
/// A joint is believed if it brings the line this much nearer to the bones, as a root mean square.
constexpr float kBendWorth = 0.005F;
/// Shoulders and hips are marked this far from the spine: enough to tell the sides, and too little to turn the trunk.
constexpr float kHalfBar = 0.03F;
/// How far out an arm that hangs by the trunk goes, for each length that it goes down.
constexpr float kHangingSplay = 0.25F;
/// The share of the way from the spine to where a limb stands clear that is the limb's own length.
constexpr float kHiddenShare = 0.7F;

/// An upper and a lower bone, as they lie on the page.
using Bones = std::array<Vec2, 2>;

float squared_misses(const Stroke& line, int from, int to) {
  const Vec2 along = (line[to] - line[from]).normalized();
  float sum = 0;
  for (int step = from; step < to; ++step) sum += square(geometry::cross(along, line[step] - line[from]));
  return sum;
}

/// `base` is the point of the spine that the limb comes from.
Bones bones_along(const Stroke& drawn, ChainKind kind, const Vec2& base) {
  const int last_bend = kind == ChainKind::kArm ? kLastElbow : kLastKnee;
  Stroke line = resampled(drawn, length_of(drawn) / kSteps);
  line.resize(kSteps + 1, drawn.back());
  const Stroke rough = line;
  for (int step = 1; step < kSteps; ++step) line[step] = (rough[step - 1] + rough[step] + rough[step + 1]) / 3;
  constexpr float kJointCost = kSteps * kBendWorth * kBendWorth;
  Bones best{Vec2::Zero(), Vec2::Zero()};
  float least = std::numeric_limits<float>::max();
  const auto consider = [&](float cost, const Bones& bones) {
    if (cost < least) std::tie(least, best) = std::pair(cost, bones);
  };
  for (int end = last_bend + kShortestLower; end <= kSteps; ++end) {
    const float tip = end == kSteps ? 0 : kJointCost + squared_misses(line, end, kSteps);
    const Vec2 half = (line[end] - line[0]) / 2;
    consider(tip + squared_misses(line, 0, end), {half, half});
    for (int bend = kFirstBend; bend <= last_bend; ++bend) {
      consider(tip + kJointCost + squared_misses(line, 0, bend) + squared_misses(line, bend, end),
               {line[bend] - line[0], line[end] - line[bend]});
    }
  }
  const float whole = 1 + kHiddenShare * (drawn.front() - base).norm() / length_of(drawn);
  return {whole * best[0], whole * best[1]};
}

/// The bones of the limbs on the trunk's left and right, as the page has them.
std::array<Bones, 2> pair_of(const OutlinedFigure& figure, ChainKind kind, const Vec2& base, const Vec2& right) {
  const std::vector<Stroke>& lines = kind == ChainKind::kArm ? figure.arms : figure.legs;
  const auto offset = [&](const Stroke& line) { return right.dot(line[count(line) / 4] - figure.neck); };
  if (count(lines) == 2 || kind == ChainKind::kLeg) {
    const bool is_in_order = offset(lines.front()) < offset(lines.back());
    return {bones_along(is_in_order ? lines.front() : lines.back(), kind, base),
            bones_along(is_in_order ? lines.back() : lines.front(), kind, base)};
  }
  const Vec2 down = (figure.hips - figure.neck) / 2;
  const Vec2 out = kHangingSplay * down.norm() * right;
  std::array pair{Bones{down - out, down - out}, Bones{down + out, down + out}};
  if (!lines.empty()) pair[offset(lines.front()) > 0 ? 1 : 0] = bones_along(lines.front(), kind, base);
  return pair;
}

/// The first two chains of a kind, from the page's left to its right.
std::vector<int> chains_across(const Armature& armature, ChainKind kind) {
  std::vector<int> chains;
  for (int index = 1; index < count(armature.chains) && count(chains) < 2; ++index) {
    if (armature.chains[index].kind == kind) chains.push_back(index);
  }
  const Frames rest = frames_of(armature, start_posture(armature));
  const auto across = [&](const Chain& chain) { return rest.points[chain.nodes[chain.root]].x(); };
  if (count(chains) == 2 && across(armature.chains[chains[0]]) > across(armature.chains[chains[1]]))
    std::swap(chains[0], chains[1]);
  return chains;
}

std::vector<Mark> limb_marks(const Chain& chain, const Vec2& root, const Bones& bones) {
  const Vec2 end = root + bones[0] + bones[1];
  if (chain.end == chain.root + 1) return {{chain.root, root}, {chain.end, end}};
  return {{chain.root, root}, {chain.root + 1, root + bones[0]}, {chain.root + 2, end}};
}

std::vector<Mark> spine_marks(const Build& build, const OutlinedFigure& figure) {
  const int head = count(build.spine) - 2;
  std::vector<Mark> marks;
  for (int place = 0; place <= head; ++place) {
    const float share = build.climbs[build.spine[place]] / std::max(build.climbs[build.spine[head]], 1e-6F);
    marks.push_back({place, figure.hips + share * (figure.neck - figure.hips)});
  }
  // The neck is found only to a pixel, which is much of so short a line.
  marks.push_back({head + 1, figure.head + (figure.neck - figure.hips) / 3});
  return marks;
}

}  // namespace

std::optional<Solution> follow_figure(const Armature& armature, const OutlinedFigure& figure, bool stretch) {
  std::vector<Build> builds = builds_of(armature, true);
  std::erase_if(builds, [](const Build& build) { return build.traced; });
  if (builds.empty() || armature.chains.front().end == 0) return std::nullopt;
  Build& build = builds.front();
  Reading reading;
  reading.labelling.build = &build;
  reading.labelling.trails.resize(armature.chains.size());
  reading.marks.resize(armature.chains.size());
  reading.marks[0] = spine_marks(build, figure);
  const Vec2 up = (figure.neck - figure.hips).normalized();
  const Vec2 right(up.y(), -up.x());
  for (const ChainKind kind : {ChainKind::kArm, ChainKind::kLeg}) {
    const Vec2& base = kind == ChainKind::kArm ? figure.neck : figure.hips;
    const std::array<Bones, 2> pair = pair_of(figure, kind, base, right);
    const std::vector<int> chains = chains_across(armature, kind);
    for (int side = 0; side < count(chains); ++side) {
      const Vec2 root = base + (side == 0 ? -kHalfBar : kHalfBar) * right;
      reading.marks[chains[side]] = limb_marks(armature.chains[chains[side]], root, pair[side]);
    }
  }
  // Much of a limb is hidden in the trunk, so a short one is no sign of foreshortening.
  for (int chain = 0; chain < count(reading.marks); ++chain) {
    const std::vector<Mark>& marks = reading.marks[chain];
    for (int i = 1; i < count(marks); ++i) {
      build.lengths[node_of(armature, reading, chain, marks[i])] = (marks[i].at - marks[i - 1].at).norm();
    }
  }
  Attempt attempt(armature, std::move(reading), stretch);
  attempt.reconsider();
  return attempt.solution();
}

}  // namespace pegbar::motion::sketch
