#include "motion/sketch/stick/builds.hpp"

#include <algorithm>

#include "core/lists.hpp"
#include "motion/sketch/posture.hpp"

namespace pegbar::motion::sketch {
namespace {

/// A freehand figure fits almost anything, so it is believed only where a tracing fits badly.
constexpr float kFreehandCost = 28;
constexpr float kBarlessCost = 6;
/// People who draw a ring for the head are seldom tracing bones.
constexpr float kRingedFreehandCost = 8;
constexpr float kHeadlessCost = 1.5F;

/// The stick figure that people draw, whoever it is meant for. In heights.
struct LimbLengths {
  float bar;
  float main;
  float tip;
};
constexpr LimbLengths kUsualArm{0.07F, 0.33F, 0.05F};
constexpr LimbLengths kUsualLeg{0.05F, 0.44F, 0.07F};
constexpr float kUsualTrunk = 0.29F;
constexpr float kUsualNeck = 0.06F;
constexpr float kUsualHead = 0.15F;

/// Shares `total` evenly among the bones between two places of a chain.
void spread(Build& build, const Chain& chain, int from, int to, float total) {
  for (int place = from + 1; place <= to; ++place)
    build.lengths[chain.nodes[place]] = total / static_cast<float>(to - from);
}

Build usual_figure(const Armature& armature, Build build) {
  const Chain& spine = armature.chains.front();
  int chest = spine.end;
  for (const Chain& chain : armature.chains) {
    if (chain.kind != ChainKind::kArm && chain.kind != ChainKind::kLeg) continue;
    const LimbLengths& usual = chain.kind == ChainKind::kArm ? kUsualArm : kUsualLeg;
    spread(build, chain, 0, chain.root, usual.bar);
    spread(build, chain, chain.root, chain.end, usual.main);
    spread(build, chain, chain.end, count(chain.nodes) - 1, usual.tip);
    if (chain.kind == ChainKind::kArm && chain.nodes.front() > 0) chest = std::min(chest, chain.nodes.front());
  }
  spread(build, spine, 0, chest, kUsualTrunk);
  spread(build, spine, chest, spine.end, kUsualNeck);
  spread(build, spine, spine.end, count(spine.nodes) - 1, kUsualHead);
  build.lengths[armature.face] = kUsualHead / 2;
  return build;
}

void measure_climbs(const Armature& armature, const Frames& rest, Build& build) {
  constexpr float kMostForeshortened = 0.3F;
  build.seen.assign(armature.nodes.size(), 1);
  for (int node = 1; node < count(armature.nodes); ++node) {
    build.seen[node] = (rest.points[node] - rest.points[armature.nodes[node].parent]).normalized().head<2>().norm();
  }
  build.climbs.assign(armature.face + 1, 0);
  for (int node = 1; node <= armature.face; ++node) {
    const int parent = armature.nodes[node].parent;
    build.climbs[node] = build.climbs[parent] + build.lengths[node] * std::max(build.seen[node], kMostForeshortened);
  }
}

}  // namespace

float Build::length(const Chain& chain, int from, int to) const {
  float sum = 0;
  for (int place = from + 1; place <= to; ++place) sum += lengths[chain.nodes[place]];
  return sum;
}

std::vector<Build> builds_of(const Armature& armature, bool ringed) {
  const Chain& spine = armature.chains.front();
  Build own;
  own.lengths = mapped(armature.nodes, [](const Node& node) { return node.offset.norm(); });
  own.spine = spine.nodes;
  if (ringed) {
    own.spine.resize(spine.end + 1);
    own.spine.push_back(armature.face);
  }
  Build freehand = own;
  freehand.traced = false;
  freehand.cost = ringed ? kRingedFreehandCost : kFreehandCost;
  std::vector<Build> builds{own};
  if (!ringed && spine.end > 0 && spine.end + 1 < count(spine.nodes)) {
    builds.push_back(own);
    builds.back().spine.pop_back();
    const bool ends_in_joint = armature.nodes[spine.nodes.back()].joint != kNone;
    builds[ends_in_joint ? 1 : 0].cost += kHeadlessCost;
  }
  for (int index = count(builds) - 1; index >= 0 && !ringed; --index) {
    builds.push_back(builds[index]);
    builds.back().barless = true;
    builds.back().cost += kBarlessCost;
  }
  builds.push_back(freehand);
  if (armature.upright) builds.push_back(usual_figure(armature, freehand));
  const Frames rest = frames_of(armature, start_posture(armature));
  for (Build& build : builds) measure_climbs(armature, rest, build);
  std::erase_if(builds, [](const Build& build) { return build.climbs[build.spine.back()] <= 0; });
  return builds;
}

}  // namespace pegbar::motion::sketch
