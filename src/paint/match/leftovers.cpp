#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

constexpr int kCompared = 24;
constexpr float kMostGrowth = 5;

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
  const auto moved = [](const Pull& pull) { return length(pull.to - pull.from); };
  const float held =
      from.closed ? std::ranges::min(mapped(pulls, moved)) : std::min(moved(pulls.front()), moved(pulls.back()));
  // Many a shape is much the same turned about.
  const float spin = from.closed ? 0.02F * to.length * (1 - fit.turn.real()) : 0;
  return (from.closed ? 2.0F : 1.0F) * shape + spin + std::min(distance, 0.3F * distance + 1.5F * held);
}

/// Fills are paired by their largest outlines, and then the holes of each pair among themselves.
void pair_off(const Overlay& overlay, bool holes, std::vector<Alignment>& alignments) {
  const auto is_out = [holes](const Curve& curve) {
    return static_cast<char>(curve.is_taken || curve.is_hole != holes);
  };
  std::vector<char> from_used = mapped(overlay.from, is_out);
  std::vector<char> to_used = mapped(overlay.to, is_out);
  std::map<int, int> partners;
  for (const Alignment& alignment : alignments) {
    from_used[alignment.from] = to_used[alignment.to] = 1;
    partners[overlay.from[alignment.from].strand.trace] = overlay.to[alignment.to].strand.trace;
  }
  const std::vector<Bounds> boxes = mapped(overlay.to, &Curve::box);
  std::multimap<float, Alignment> offers;
  for (int from = 0; from < count(overlay.from); ++from) {
    constexpr int kTried = 6;
    if (from_used[from] != 0) continue;
    const Bounds box = overlay.bent[from].box();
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
  // A fill that changed its way round would turn inside out.
  const float winding = one.trace->is_fill() ? one.winding * other.winding : 0;
  Alignment best{from, to, even_steps(one, other, 0, 1)};
  float least = Bounds::kFar;
  const auto consider = [&](int start, float way) {
    if (way * winding < 0) return;
    std::vector<Knot> steps = even_steps(one, other, static_cast<float>(start), way);
    // It may have gone with its neighbours, or stayed behind.
    const float cost =
        std::min(misfit(one, other, steps), misfit(overlay.from[from], other, steps) + 0.005F * overlay.size);
    if (!(cost < least)) return;
    least = cost;
    best.steps = std::move(steps);
  };
  consider(0, 1);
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
  const float a = one.box().diagonal() + small;
  const float b = other.box().diagonal() + small;
  const float growth = std::log(std::max(a / b, b / a)) / std::log(kMostGrowth);
  if (!one.trace->is_fill())
    return {best, least / (0.35F * (a + b) + 4 * small) + square(growth) + 0.6F * unlikeness(one, other)};
  // Fills are known by their colours, and tend to keep their order.
  return {best, least / (0.45F * (a + b) + 2 * small) + square(growth) + 0.85F * unlikeness(one, other) +
                    0.4F * std::abs(one.trace->rank - other.trace->rank)};
}

void align_leftovers(const Overlay& overlay, std::vector<Alignment>& alignments) {
  pair_off(overlay, false, alignments);
  pair_off(overlay, true, alignments);
}

}  // namespace pegbar::paint
