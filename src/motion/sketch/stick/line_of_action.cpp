#include <algorithm>

#include "motion/sketch/stick/attempt.hpp"
#include "motion/sketch/stick/stick.hpp"

namespace pegbar::motion::sketch {
namespace {

/// A line that curls more than this, in radians or in the share of its length between its ends, is no body's.
constexpr float kMostTurning = 1.6F * kPi;
constexpr float kLeastReach = 0.45F;
/// The cost of a gap in the line, in units of its length.
constexpr float kGapWorth = 0.04F;
constexpr int kLineSteps = 100;

/// The longest line, over any strokes that carry on from each other.
Stroke longest_line(const Ink& ink) {
  const TrailMap map = map_trails(ink);
  Stroke line = std::ranges::max(ink.strokes, {}, [](const Stroke& stroke) { return length_of(stroke); });
  float most = length_of(line);
  for (const std::vector<Trail>& trails : map.trails) {
    for (const Trail& trail : trails) {
      const float worth = trail.length - kGapWorth * (trail.cost + trail.turning);
      if (worth <= most) continue;
      most = worth;
      line.clear();
      for (const Trail::Step& step : trail.steps) std::ranges::copy(ink_of(ink, map, step), std::back_inserter(line));
    }
  }
  return line;
}

bool is_sweeping(const Stroke& line) {
  const float length = length_of(line);
  const Stroke coarse = resampled(line, length / 16);
  float turning = 0;
  for (int i = 2; i < count(coarse); ++i) {
    const float cosine = (coarse[i] - coarse[i - 1]).normalized().dot((coarse[i - 1] - coarse[i - 2]).normalized());
    turning += std::acos(std::clamp(cosine, -1.0F, 1.0F));
  }
  return turning < kMostTurning && (line.back() - line.front()).norm() > kLeastReach * length;
}

/// Marks the spine and one other chain, if any, along a line that runs from the foot or tail to the head.
Reading reading_along(const Armature& armature, const Build& build, int other, const Stroke& line) {
  const Chain& chain = armature.chains[other];
  const Frames rest = frames_of(armature, start_posture(armature));
  const Vec3 first = (rest.points[chain.nodes[chain.end]] - rest.points[chain.nodes[chain.root]]).normalized();
  const float drop = std::max(0.0F, first.dot(rest.points[chain.nodes[chain.root]]));
  const float below = other == 0 ? 0 : drop + build.length(chain, chain.root, chain.end);
  const float whole = below + build.climbs[build.spine.back()];
  const auto mark = [&](int place, float climb) {
    const int step = std::clamp(static_cast<int>(std::lround(kLineSteps * (below + climb) / whole)), 0, kLineSteps);
    const Vec2 along = line[std::min(step + 1, kLineSteps)] - line[std::max(step - 1, 0)];
    return Mark{place, line[step], along.normalized(), 1};
  };
  Reading reading;
  reading.labelling.build = &build;
  reading.labelling.trails.resize(armature.chains.size());
  reading.marks.resize(armature.chains.size());
  reading.scale = length_of(line) / whole;
  for (int place = 0; place < count(build.spine); ++place) {
    reading.marks[0].push_back(mark(place, build.climbs[build.spine[place]]));
  }
  for (int place = chain.root; other > 0 && place <= chain.end; ++place) {
    reading.marks[other].push_back(mark(place, -drop - build.length(chain, chain.root, place)));
  }
  return reading;
}

}  // namespace

std::optional<Solution> read_line_of_action(const Armature& armature, const Ink& ink, const std::optional<Ring>& head) {
  std::vector<Build> builds = builds_of(armature, head.has_value());
  std::erase_if(builds, [](const Build& build) { return build.traced; });
  Stroke line = longest_line(ink);
  const float explained = std::min(1.0F, length_of(line) / length_of(ink));
  if (builds.empty() || !is_sweeping(line)) return std::nullopt;
  const auto leg = std::ranges::find(armature.chains, ChainKind::kLeg, &Chain::kind);
  const int other = leg == armature.chains.end() ? 0 : static_cast<int>(leg - armature.chains.begin());
  // The head is at the ring, or else at the end that is higher or, failing that, farther forward.
  const Frames rest = frames_of(armature, start_posture(armature));
  const Vec2 up = rest.points[armature.face].head<2>().normalized() + 0.2F * (rest.turns[0] * Vec3::UnitZ()).head<2>();
  const auto height = [&](const Vec2& end) { return head ? -(end - head->centre).norm() : up.dot(end); };
  if (height(line.front()) > height(line.back())) std::ranges::reverse(line);
  if (head) line.push_back(head->centre);
  line = resampled(line, length_of(line) / kLineSteps);
  Attempt attempt(armature, reading_along(armature, builds.front(), other, line), false);
  attempt.reconsider();
  Solution solution = attempt.solution();
  solution.explained = explained;
  return solution;
}

}  // namespace pegbar::motion::sketch
