#include "motion/sketch/stick/stems.hpp"

#include <numeric>

#include "motion/sketch/stick/shortlists.hpp"

namespace pegbar::motion::sketch {
namespace {

/// A trail that costs more as a spine is not looked at, and of the rest this many are given limbs.
constexpr float kDearestSpine = 20;
constexpr int kSpines = 70;

Vec2 point_along(const StickFigure& figure, const Trail& trail, float distance) {
  const std::vector<Knot>& knots = figure.map.knots;
  for (const Trail::Step& step : trail.steps) {
    const float length = figure.map.lengths[step.piece()];
    if (distance < length) return knots[step.from].at + (knots[step.to].at - knots[step.from].at) * distance / length;
    distance -= length;
  }
  const Vec2& end = knots[trail.steps.back().to].at;
  return figure.head ? end + distance * (figure.head->centre - end).normalized() : end;
}

std::vector<Stem> find_stems(const StickFigure& figure, std::span<const Build> builds) {
  const std::vector<Knot>& knots = figure.map.knots;
  const Frames rest = frames_of(figure.armature, start_posture(figure.armature));
  std::vector<Stem> stems;
  for (const Build& build : builds) {
    const Vec2 up = rest.points[build.spine.back()].head<2>().normalized();
    const float usual = scale_by_ink(figure, build);
    for (int start = 0; start < count(knots); ++start) {
      for (const Trail& trail : figure.map.trails[start]) {
        const Vec2& end = knots[trail.steps.back().to].at;
        const Vec2 top = figure.head ? figure.head->centre : end;
        const float neck = (top - end).norm();
        const float length = trail.length + neck;
        const float scale = length / build.climbs[build.spine.back()];
        const Vec2 chord = top - knots[start].at;
        const float lean = 3 * (1 - up.dot(chord.normalized()));
        const float gap = figure.head ? robust(std::max(0.0F, neck - figure.head->radius) / 0.025F) : 0;
        const float misfit =
            0.5F * trail.turning + (figure.armature.upright ? 25.0F : 8.0F) * (1 - chord.norm() / length);
        const float sizing = std::min(square(std::log(scale / usual) / 0.25F) / 2, 9 - 4 * std::min(length, 1.0F));
        if (trail.cost + gap + misfit > kDearestSpine) continue;
        stems.push_back(
            {&trail, &build, scale, gap, lean + misfit, build.cost / 5 + trail.cost + gap + lean + misfit + sizing});
      }
    }
  }
  return stems;
}

/// A cost for each limb that no other line starts near enough to be.
float bare_sockets(const StickFigure& figure, const Stem& stem) {
  const std::vector<Socket> sockets = sockets_of(figure, stem);
  float cost = 0;
  for (int chain = 1; chain < count(sockets); ++chain) {
    if (figure.armature.chains[chain].kind == ChainKind::kLoose) continue;
    float nearest = 1;
    for (int knot = 0; knot < count(figure.map.knots); ++knot) {
      const auto is_passed = [&](const Trail::Step& step) { return step.from == knot || step.to == knot; };
      const float distance = (figure.map.knots[knot].at - sockets[chain].at).norm() - sockets[chain].reach / 2;
      if (distance < nearest && std::ranges::none_of(stem.trail->steps, is_passed)) nearest = distance;
    }
    cost += std::clamp(nearest / (kTracedAttachment * stem.scale), 0.0F, 3.0F);
  }
  return cost;
}

}  // namespace

float scale_by_ink(const StickFigure& figure, const Build& build) {
  constexpr float kSeen = 0.85F;  // Foreshortening takes a little more than strays add.
  float length = build.climbs[build.spine.back()];
  for (const Chain& chain : figure.armature.chains) {
    if (chain.kind == ChainKind::kArm || chain.kind == ChainKind::kLeg) length += build.length(chain, 0, chain.end);
  }
  return std::reduce(figure.map.lengths.begin(), figure.map.lengths.end()) / (kSeen * length);
}

std::vector<Socket> sockets_of(const StickFigure& figure, const Stem& stem) {
  std::vector<Socket> sockets;
  for (const Chain& chain : figure.armature.chains) {
    sockets.push_back({point_along(figure, *stem.trail, stem.scale * stem.build->climbs[chain.nodes.front()]),
                       stem.scale * stem.build->length(chain, 0, chain.root)});
    // Any stray could be an ear if it might start anywhere on a large head.
    if (chain.kind == ChainKind::kLoose)
      sockets.back().reach = std::min(sockets.back().reach, kTracedAttachment * stem.scale);
  }
  return sockets;
}

std::vector<Stem> likely_stems(const StickFigure& figure, std::span<const Build> builds) {
  std::vector<Stem> stems = find_stems(figure, builds);
  keep_least(stems, 8 * kSpines, &Stem::rank);
  for (Stem& stem : stems) stem.rank += bare_sockets(figure, stem);
  keep_varied(stems, kSpines, &Stem::rank, [](const Stem& a, const Stem& b) {
    return a.build == b.build && are_near(a.trail, b.trail) &&
           a.trail->steps.front().from == b.trail->steps.front().from;
  });
  return stems;
}

}  // namespace pegbar::motion::sketch
