#include "paint/tween/pairing.hpp"

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "paint/warp.hpp"

namespace pegbar::paint {
namespace {

Side other_side(Side side) {
  return side == kFrom ? kTo : kFrom;
}

/// The whole numbers strictly between two places, each with its share of the way.
void add_whole_places(Side side, const Both<float>& a, const Both<float>& b,
                      std::vector<std::pair<float, Both<float>>>& found) {
  const auto [low, high] = std::minmax(a[side], b[side]);
  for (int whole = cvFloor(low) + 1; static_cast<float>(whole) < high; ++whole) {
    const float share = (static_cast<float>(whole) - a[side]) / (b[side] - a[side]);
    Both<float> place{mix(a[kFrom], b[kFrom], share), mix(a[kTo], b[kTo], share)};
    place[side] = static_cast<float>(whole);
    found.emplace_back(share, place);
  }
}

/// Grain that the second pose took over from the first is the first's throughout, even across its seams.
void share_grain(std::span<const Node> from, std::span<Node> to) {
  std::vector<float> gaps(from.size());
  for (int k = 0; k < count(from); ++k)
    gaps[k] = length(to[k].paper - from[k].paper) + std::abs(to[k].along - from[k].along);
  if (median(gaps) > 0.5F) return;
  for (int k = 0; k < count(from); ++k) {
    to[k].paper = from[k].paper;
    to[k].along = from[k].along;
  }
}

/// All but its lines.
Trace trace_between(const Traces& from, const Traces& to, const Pairing::Run& run, float share) {
  const int first = run.strands[kFrom].trace;
  const int second = run.strands[kTo].trace;
  const Trace& a = first >= 0 ? from[first] : to[second];
  const Trace& b = second >= 0 ? to[second] : a;
  const Trace& nearer = share < 0.5F ? a : b;
  return {.brush = mix(a.brush, b.brush, share),
          .lines = {},
          .shape = nearer.shape,
          .presence = mix(first >= 0 ? a.presence : 0, second >= 0 ? b.presence : 0, share),
          .wash = run.washes[share < 0.5F ? kFrom : kTo],
          .identity = a.identity,
          .rank = mix(a.rank + run.rank_shifts[kFrom], b.rank + run.rank_shifts[kTo], share),
          .slant = nearer.slant};
}

}  // namespace

Pairing::Pairing(const Traces& from, const Traces& to, const std::vector<Link>& links)
    : trace_counts_{count(from), count(to)} {
  for (const Link& link : links) {
    const Line& line = link.from.in(from);
    add_link(link, line.closed && link.to.in(to).closed &&
                       link.knots.back().from - link.knots.front().from == static_cast<float>(line.last()));
    runs_.back().washes = {from[link.from.trace].wash, to[link.to.trace].wash};
  }
  add_lone(kFrom, from);
  add_lone(kTo, to);
  place_lone({&from, &to});
  for (const Side side : {kFrom, kTo}) order_lone(side, {&from, &to});
}

/// It has a node wherever either line has, so that both keys are drawn exactly.
void Pairing::add_link(const Link& link, bool closed) {
  constexpr float kSame = 1e-3F;
  Run run{{link.from, link.to}, count(places_[kFrom])};
  const auto add = [&](Both<float> place) {
    for (float& along : place) along = std::abs(along - std::round(along)) < kSame ? std::round(along) : along;
    if (count(places_[kFrom]) > run.first) {
      if (std::abs(place[kFrom] - places_[kFrom].back()) + std::abs(place[kTo] - places_[kTo].back()) < kSame) return;
    }
    for (const Side side : {kFrom, kTo}) places_[side].push_back(place[side]);
  };
  add({link.knots[0].from, link.knots[0].to});
  for (int k = 1; k < count(link.knots); ++k) {
    const Both<float> a{link.knots[k - 1].from, link.knots[k - 1].to};
    const Both<float> b{link.knots[k].from, link.knots[k].to};
    std::vector<std::pair<float, Both<float>>> between;
    for (const Side side : {kFrom, kTo}) add_whole_places(side, a, b, between);
    std::ranges::sort(between);
    for (const auto& [share, place] : between) add(place);
    add(b);
  }
  for (std::vector<float>& places : places_) {
    if (count(places) == run.first + 1) places.push_back(places.back());
  }
  run.end = count(places_[kFrom]);
  run.closed = closed;
  runs_.push_back(run);
}

void Pairing::add_lone(Side side, const Traces& pose) {
  std::set<Strand> linked;
  std::map<int, Run> by_trace;
  for (const Run& run : runs_) {
    linked.insert(run.strands[side]);
    by_trace.emplace(run.strands[side].trace, run);
  }
  for (const Strand& strand : strands_of(pose)) {
    if (linked.contains(strand)) continue;
    Run run = by_trace.contains(strand.trace) ? by_trace.at(strand.trace) : Run();
    run.strands[side] = strand;
    run.strands[other_side(side)].line = -1;
    run.first = count(places_[side]);
    for (int node = 0; node <= strand.in(pose).last(); ++node) {
      for (std::vector<float>& places : places_) places.push_back(static_cast<float>(node));
    }
    run.end = count(places_[side]);
    run.closed = strand.in(pose).closed;
    runs_.push_back(run);
  }
}

void Pairing::place_lone(const Both<const Traces*>& poses) {
  constexpr int kMostNeighbours = 200;
  drifts_.resize(places_[kFrom].size());
  const auto is_linked = [](const Run& run) { return run.strands[kFrom].exists() && run.strands[kTo].exists(); };
  if (std::ranges::all_of(runs_, is_linked)) return;
  const Both<std::vector<Node>> nodes = ends(*poses[kFrom], *poses[kTo]);
  for (const Side side : {kFrom, kTo}) {
    std::vector<Pull> pulls;
    for (const Run& run : runs_) {
      for (int k = run.first; k < run.end && is_linked(run); ++k)
        pulls.push_back({nodes[side][k].at, nodes[other_side(side)][k].at});
    }
    const Warp warp(thinned(std::move(pulls), kMostNeighbours), 0.08F * bounds_of(*poses[side]).diagonal());
    for (const Run& run : runs_) {
      if (run.strands[other_side(side)].exists() || !run.strands[side].exists()) continue;
      Bounds box;
      for (int k = run.first; k < run.end; ++k) box.extend(nodes[side][k].at);
      const bool shuts = run.strands[other_side(side)].trace >= 0;
      for (int k = run.first; k < run.end; ++k)
        drifts_[k] = warp(shuts ? box.middle() : nodes[side][k].at) - nodes[side][k].at;
    }
  }
}

/// A trace that one side lacks keeps its place just over the one before it, and in the same wash as its fellows.
void Pairing::order_lone(Side side, const Both<const Traces*>& poses) {
  const Side other = other_side(side);
  const Traces& pose = *poses[side];
  std::map<int, float> ranks;
  std::map<int, int> washes;
  for (const Run& run : runs_) {
    if (run.strands[side].trace < 0 || run.strands[other].trace < 0) continue;
    ranks[run.strands[side].trace] = (*poses[other])[run.strands[other].trace].rank;
    washes[run.washes[side]] = run.washes[other];
  }
  for (Run& run : runs_) {
    if (run.strands[other].trace >= 0) continue;
    const Trace& trace = pose[run.strands[side].trace];
    const auto after = ranks.lower_bound(run.strands[side].trace);
    run.rank_shifts[other] = (after == ranks.begin() ? -1 : std::prev(after)->second) + 1e-3F * trace.rank - trace.rank;
    run.washes[side] = trace.wash;
    run.washes[other] = washes.contains(trace.wash) ? washes[trace.wash] : -1 - trace.wash;
  }
}

Both<std::vector<Node>> Pairing::ends(const Traces& from, const Traces& to) const {
  Both<std::vector<Node>> nodes{std::vector<Node>(drifts_.size()), std::vector<Node>(drifts_.size())};
  for (const Run& run : runs_) {
    for (const Side side : {kFrom, kTo}) {
      const Side source = run.strands[side].exists() ? side : other_side(side);
      const Line& line = run.strands[source].in(source == kFrom ? from : to);
      for (int k = run.first; k < run.end; ++k) {
        nodes[side][k] = line.node_at(places_[source][k]);
        if (source != side) nodes[side][k].at += drifts_[k];
      }
    }
    const std::span<Node> arrived = std::span(nodes[kTo]).subspan(run.first, run.end - run.first);
    share_grain(std::span(nodes[kFrom]).subspan(run.first, arrived.size()), arrived);
    // Only the growth of the resting time counts, and that must have one sign on both sides.
    if (places_[kTo][run.end - 1] > places_[kTo][run.first]) continue;
    for (Node& node : arrived) node.rested = -node.rested;
  }
  return nodes;
}

Traces Pairing::assembled(const Traces& from, const Traces& to, const std::vector<Node>& nodes, float share) const {
  const Side near = share < 0.5F ? kFrom : kTo;
  const Both<const Traces*> poses{&from, &to};
  Traces traces;
  std::map<std::pair<Side, int>, int> made;  // Pieces of one stroke of the nearer key are painted as one.
  for (const Run& run : runs_) {
    const Both<bool> has{run.strands[kFrom].trace >= 0, run.strands[kTo].trace >= 0};
    Trace between = trace_between(from, to, run, share);
    const Side owner = has[near] ? near : other_side(near);
    const auto [known, is_new] = made.try_emplace({owner, run.strands[owner].trace}, count(traces));
    if (is_new || traces[known->second].brush != between.brush) {
      known->second = count(traces);
      traces.push_back(std::move(between));
    }
    traces[known->second].lines.push_back({{nodes.begin() + run.first, nodes.begin() + run.end}, run.closed});
  }
  for (const Side side : {kFrom, kTo}) {
    for (Trace added : std::span(*poses[side]).subspan(trace_counts_[side])) {
      added.presence *= side == kFrom ? 1 - share : share;
      traces.push_back(std::move(added));
    }
  }
  sort_by_rank(traces);
  return traces;
}

void sort_by_rank(Traces& traces) {
  std::erase_if(traces, [](const Trace& trace) { return trace.presence <= 0; });
  std::ranges::stable_sort(traces, {}, &Trace::rank);
}

}  // namespace pegbar::paint
