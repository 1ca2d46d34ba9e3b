#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

/// Shares out, among the alignments on each curve of one side, what none of them has.
void close_gaps(const Curves& curves, int Alignment::* owner, float Knot::* side, std::vector<Alignment>& alignments) {
  std::vector<std::map<float, std::pair<float*, float*>>> stretches(curves.size());
  for (Alignment& alignment : alignments) {
    float* low = &(alignment.steps.front().*side);
    float* high = &(alignment.steps.back().*side);
    if (*low > *high) std::swap(low, high);
    if (*high - *low < static_cast<float>(curves[alignment.*owner].last()))
      stretches[alignment.*owner][*low] = {low, high};
  }
  for (int curve = 0; curve < count(curves); ++curve) {
    float* before = nullptr;
    for (const auto& [start, ends] : stretches[curve]) {
      *ends.first = before == nullptr ? 0 : (*before + *ends.first) / 2;
      if (before != nullptr) *before = *ends.first;
      before = ends.second;
    }
    if (before != nullptr) *before = static_cast<float>(curves[curve].last());
  }
}

/// The cheapest way through two runs of points from their starts to their ends, in shares of each, and its cost.
std::pair<std::vector<Knot>, float> time_warp(const std::vector<Point>& a, const std::vector<Point>& b, float reach) {
  constexpr float kSlip = 0.35F;
  const auto tangents = [](const std::vector<Point>& run) {
    std::vector<Point> ways(run.size());
    for (int k = 0; k < count(run); ++k)
      ways[k] = direction(run[std::min(k + 1, count(run) - 1)] - run[std::max(k - 1, 0)], 0);
    return ways;
  };
  const std::vector<Point> a_ways = tangents(a);
  const std::vector<Point> b_ways = tangents(b);
  cv::Mat1f total(count(a) + 1, count(b) + 1, Bounds::kFar);
  total(0, 0) = 0;
  for (int i = 0; i < count(a); ++i) {
    for (int j = 0; j < count(b); ++j) {
      const float cost = length(a[i] - b[j]) / reach + squared(a_ways[i] - b_ways[j]) / 2;
      total(i + 1, j + 1) = std::min(total(i, j) + cost, std::min(total(i, j + 1), total(i + 1, j)) + cost / 2 + kSlip);
    }
  }
  std::vector<Knot> path;
  for (int i = count(a) - 1, j = count(b) - 1; i >= 0 && j >= 0;) {
    path.push_back({static_cast<float>(i) / static_cast<float>(count(a) - 1),
                    static_cast<float>(j) / static_cast<float>(count(b) - 1)});
    const float cost = length(a[i] - b[j]) / reach + squared(a_ways[i] - b_ways[j]) / 2;
    if (total(i + 1, j + 1) == total(i, j) + cost) {
      --i;
      --j;
    } else {
      --(total(i, j + 1) < total(i + 1, j) ? i : j);
    }
  }
  std::ranges::reverse(path);
  return {path, total(count(a), count(b))};
}

std::vector<Knot> smoothed(std::vector<Knot> path) {
  constexpr int kPasses = 10;
  for (int pass = 0; pass < kPasses; ++pass) {
    const std::vector<Knot> rough = path;
    for (int k = 1; k + 1 < count(path); ++k) {
      for (float Knot::* side : {&Knot::from, &Knot::to})
        path[k].*side = (rough[k - 1].*side + rough[k].*side + rough[k + 1].*side) / 3;
    }
  }
  return path;
}

/// A corner of the curve within `reach` of a sample, in the same lap as that.
std::optional<Curve::Corner> corner_near(const Curve& curve, float sample, float reach) {
  std::optional<Curve::Corner> nearest;
  const auto lap = static_cast<float>(curve.last());
  for (Curve::Corner corner : curve.corners) {
    const float laps = curve.closed ? std::round((sample - corner.sample) / lap) : 0;
    corner = {corner.sample + laps * lap, corner.place + laps * curve.places.back()};
    if (std::abs(corner.sample - sample) > reach) continue;
    reach = std::abs(corner.sample - sample);
    nearest = corner;
  }
  return nearest;
}

/// Going backward from a closed line's first node is going backward from its last.
Link within_lap(Link link, const Curve& to) {
  if (link.knots.front().to > 0 || link.knots.back().to >= 0) return link;
  for (Knot& knot : link.knots) knot.to += to.places.back();
  return link;
}

/// Corners that nearly go together are made to, or the in-betweens would have two blunt ones.
Link link_of(const Curve& from, const Curve& to, const std::vector<Knot>& steps) {
  constexpr float kCornerReach = 2.5F;
  const float way = steps.back().to > steps.front().to ? 1 : -1;
  std::vector<Knot> knots =
      mapped(steps, [&](const Knot& step) { return Knot{from.place(step.from), to.place(step.to)}; });
  std::vector<Knot> sure{knots.front(), knots.back()};
  const bool is_lap = from.closed && to.closed && steps.front().from == 0 &&
                      steps.back().from == static_cast<float>(from.last()) &&
                      std::abs(steps.back().to - steps.front().to) == static_cast<float>(to.last());
  for (const Curve::Corner& corner : from.corners) {
    const auto after = std::ranges::upper_bound(steps, corner.sample, {}, &Knot::from);
    if (after == steps.begin() || after == steps.end()) continue;
    const float sample =
        std::lerp(after[-1].to, after->to, (corner.sample - after[-1].from) / (after->from - after[-1].from));
    const std::optional<Curve::Corner> other = corner_near(to, sample, kCornerReach);
    if (!other) continue;
    if (is_lap && corner.place == 0)
      sure = {{0, other->place}, {sure.back().from, other->place + way * to.places.back()}};
    const Knot& before = sure[sure.size() - 2];
    if (corner.place > before.from && way * (other->place - before.to) > 0 &&
        way * (sure.back().to - other->place) > 0) {
      sure.insert(sure.end() - 1, {corner.place, other->place});
    }
  }
  Link link{from.strand, to.strand, {sure.front()}};
  const Knot room{from.places.back() / static_cast<float>(from.last()),
                  to.places.back() / static_cast<float>(to.last())};
  const auto is_clear = [&](const Knot& a, const Knot& b) {
    return b.from - a.from > room.from && way * (b.to - a.to) > room.to;
  };
  auto knot = knots.begin();
  for (int k = 1; k < count(sure); ++k) {
    for (; knot != knots.end() && knot->from < sure[k].from; ++knot) {
      if (is_clear(sure[k - 1], *knot) && is_clear(*knot, sure[k])) link.knots.push_back(*knot);
    }
    link.knots.push_back(sure[k]);
  }
  return within_lap(std::move(link), to);
}

}  // namespace

std::vector<Knot> steps_between(const Overlay& overlay, const Alignment& alignment) {
  const Knot first = alignment.steps.front();
  const Knot last = alignment.steps.back();
  const int pieces = std::max(2, cvRound(std::max(last.from - first.from, std::abs(last.to - first.to))));
  const auto at_share = [&](const Knot& share) {
    return Knot{std::lerp(first.from, last.from, share.from), std::lerp(first.to, last.to, share.to)};
  };
  std::vector<Point> bent;
  std::vector<Pull> pulls;
  for (int k = 0; k <= pieces; ++k) {
    const float share = static_cast<float>(k) / static_cast<float>(pieces);
    const Knot step = at_share({share, share});
    bent.push_back(overlay.bent[alignment.from].point(step.from));
    pulls.push_back({overlay.from[alignment.from].point(step.from), overlay.to[alignment.to].point(step.to)});
  }
  const std::vector<Point> target = mapped(pulls, &Pull::to);
  const Similarity fit = best_similarity(pulls);
  // A stroke may lie as its neighbours do, or have moved by itself.
  const auto with_others = time_warp(bent, target, overlay.size / 10);
  const auto alone =
      time_warp(mapped(pulls, [&](const Pull& pull) { return fit(pull.from); }), target, overlay.size / 10);
  const std::vector<Knot> shares = smoothed(with_others.second < alone.second ? with_others.first : alone.first);
  return mapped(shares, at_share);
}

std::vector<Link> links_of(const Overlay& overlay, std::vector<Alignment> alignments) {
  close_gaps(overlay.from, &Alignment::from, &Knot::from, alignments);
  close_gaps(overlay.to, &Alignment::to, &Knot::to, alignments);
  return mapped(alignments, [&](const Alignment& alignment) {
    return link_of(overlay.from[alignment.from], overlay.to[alignment.to], steps_between(overlay, alignment));
  });
}

}  // namespace pegbar::paint
