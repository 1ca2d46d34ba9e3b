#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

constexpr int kCompared = 24;
constexpr float kMostGrowth = 5;

Bounds box_of(const Curve& curve) {
  Bounds box;
  for (const Point point : curve.at) box.extend(point);
  return box;
}

std::vector<Knot> even_steps(const Curve& from, const Curve& to, float start, float way) {
  std::vector<Knot> steps(kCompared + 1);
  for (int k = 0; k <= kCompared; ++k) {
    const float share = static_cast<float>(k) / kCompared;
    steps[k] = {share * static_cast<float>(from.last()), start + way * share * static_cast<float>(to.last())};
  }
  return steps;
}

/// In the page's pixels. A limb that has swung is far from where it was, but has its shape and is held at one end.
float misfit(const Curve& from, const Curve& to, const std::vector<Knot>& steps) {
  const std::vector<Pull> pulls =
      mapped(steps, [&](const Knot& step) { return Pull{from.point(step.from), to.point(step.to)}; });
  Similarity fit = best_similarity(pulls);
  fit.turn = direction(fit.turn);
  float distance = 0;
  float shape = 0;
  for (const Pull& pull : pulls) {
    distance += length(pull.to - pull.from) / static_cast<float>(pulls.size());
    shape += length(pull.to - fit(pull.from)) / static_cast<float>(pulls.size());
  }
  const float held =
      std::min(length(pulls.front().to - pulls.front().from), length(pulls.back().to - pulls.back().from));
  return shape + (from.closed ? distance : std::min(distance, 0.3F * distance + 1.5F * held));
}

/// Fills are paired by their largest outlines, and then the holes of each pair among themselves.
void pair_off(const Overlay& overlay, bool holes, std::vector<Alignment>& alignments) {
  std::vector<char> from_used =
      mapped(overlay.from, [&](const Curve& c) -> char { return c.is_taken || c.is_hole != holes ? 1 : 0; });
  std::vector<char> to_used =
      mapped(overlay.to, [&](const Curve& c) -> char { return c.is_taken || c.is_hole != holes ? 1 : 0; });
  std::map<int, int> partners;
  for (const Alignment& alignment : alignments) {
    from_used[alignment.from] = to_used[alignment.to] = 1;
    partners[overlay.from[alignment.from].strand.trace] = overlay.to[alignment.to].strand.trace;
  }
  const std::vector<Bounds> boxes = mapped(overlay.to, box_of);
  std::multimap<float, Alignment> offers;
  for (int from = 0; from < count(overlay.from); ++from) {
    constexpr int kTried = 6;
    if (from_used[from] != 0) continue;
    const Bounds box = box_of(overlay.bent[from]);
    const auto partner = partners.find(overlay.from[from].strand.trace);
    std::vector<std::pair<float, int>> near;
    for (int to = 0; to < count(overlay.to); ++to) {
      if (to_used[to] != 0 || (holes && (partner == partners.end() || partner->second != overlay.to[to].strand.trace)))
        continue;
      near.emplace_back(length(boxes[to].middle() - box.middle()) + std::abs(boxes[to].diagonal() - box.diagonal()) +
                            0.3F * overlay.size * unlikeness(overlay.from[from], overlay.to[to]),
                        to);
    }
    std::ranges::partial_sort(near, near.begin() + std::min(count(near), kTried));
    for (int k = 0; k < std::min(count(near), kTried); ++k) {
      auto [alignment, cost] = align_whole(overlay, from, near[k].second);
      if (cost < 1) offers.emplace(cost, std::move(alignment));
    }
  }
  for (auto& [cost, alignment] : offers) {
    if (from_used[alignment.from] != 0 || to_used[alignment.to] != 0) continue;
    from_used[alignment.from] = to_used[alignment.to] = 1;
    alignments.push_back(std::move(alignment));
  }
}

}  // namespace

std::pair<Alignment, float> align_whole(const Overlay& overlay, int from, int to) {
  const Curve& one = overlay.bent[from];
  const Curve& other = overlay.to[to];
  const bool goes_round = one.closed && other.closed;
  Alignment best{from, to, even_steps(one, other, 0, 1)};
  float least = misfit(one, other, best.steps);
  const auto consider = [&](int start, float way) {
    std::vector<Knot> steps = even_steps(one, other, static_cast<float>(start), way);
    const float cost = misfit(one, other, steps);
    if (!(cost < least)) return;
    least = cost;
    best.steps = std::move(steps);
  };
  consider(other.last(), -1);
  if (goes_round) {
    const int stride = std::max(1, other.last() / kCompared);
    for (int start = 0; start < other.last(); start += stride) {
      for (const float way : {1.0F, -1.0F}) consider(start, way);
    }
    const Knot rough = best.steps.front();
    const float way = best.steps.back().to > rough.to ? 1 : -1;
    for (int shift = 1 - stride; shift < stride; ++shift) consider(static_cast<int>(rough.to) + shift, way);
  }
  const float small = 0.02F * overlay.size;
  const float a = box_of(one).diagonal() + small;
  const float b = box_of(other).diagonal() + small;
  const float growth = std::log(std::max(a / b, b / a)) / std::log(kMostGrowth);
  return {best, least / (0.35F * (a + b) + 4 * small) + square(growth) + 0.6F * unlikeness(one, other)};
}

void align_leftovers(const Overlay& overlay, std::vector<Alignment>& alignments) {
  pair_off(overlay, false, alignments);
  pair_off(overlay, true, alignments);
}

}  // namespace pegbar::paint
