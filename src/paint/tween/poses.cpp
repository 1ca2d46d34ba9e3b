#include "paint/tween/poses.hpp"

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "paint/edit.hpp"
#include "paint/warp.hpp"

namespace pegbar::paint {
namespace {

/// Makes the traces of each pose from its marks and edits.
class Tracer {
 public:
  explicit Tracer(float spacing) : spacing_(spacing) {}

  Traces traced(const DrawnPose& pose, Traces traces) {
    const std::set<int> removed = identities(pose.removed);
    std::erase_if(traces, [&](const Trace& trace) { return removed.contains(trace.identity); });
    const auto copied = static_cast<std::ptrdiff_t>(traces.size());
    for (const DrawnMark& mark : pose.marks) {
      const int identity = identity_of(mark.id);
      Trace trace = trace_of(mark, spacing_, identity);
      trace.identity = identity;
      const auto same = std::ranges::find(traces.begin(), traces.begin() + copied, identity, &Trace::identity);
      if (same != traces.begin() + copied) {
        trace.wash = same->wash;
        *same = std::move(trace);
      } else {
        trace.wash = mark.wet && !traces.empty() ? traces.back().wash : washes_++;
        traces.push_back(std::move(trace));
      }
    }
    for (const std::string& id : pose.raised) {
      std::ranges::stable_partition(
          traces, [identity = identity_of(id)](const Trace& trace) { return trace.identity != identity; });
    }
    for (const PoseEdit& edit : pose.edits) apply_edit(edit, identities(edit.ids), traces);
    for (int k = 0; k < count(traces); ++k)
      traces[k].rank = static_cast<float>(k + 1) / static_cast<float>(traces.size());
    return traces;
  }

 private:
  int identity_of(const std::string& id) {
    return id.empty() ? marks_++ : named_.try_emplace(id, marks_++).first->second;
  }

  std::set<int> identities(const std::vector<std::string>& ids) {
    std::set<int> found;
    for (const std::string& id : ids) found.insert(identity_of(id));
    return found;
  }

  float spacing_;
  std::map<std::string, int> named_;
  int marks_ = 0;
  int washes_ = 0;
};

/// Grain may be stretched or squeezed by a third. Past that it is eased back, and slips along its line instead.
void relax_grain(Line& line, bool is_outline) {
  constexpr float kMostStrain = 0.35F;
  float strain = 0;
  float total = 1e-6F;
  float headway = 0;
  for (int k = 1; k <= line.last(); ++k) {
    const Node& a = line.nodes[k - 1];
    const Node& b = line.nodes[k];
    if (is_seam(a, b) && line.last() > 8) continue;
    const float drawn = length(b.at - a.at) + 0.05F;
    const float carried = length(b.paper - a.paper) + 0.05F;
    strain += drawn * square(square(std::min(std::max(drawn / carried, carried / drawn) - 1, 10.0F)));
    total += drawn;
    headway += b.along - a.along;
  }
  strain = std::sqrt(std::sqrt(strain / total));
  const bool is_mirrored = is_outline && line.area() * line.area(&Node::paper) < 0;
  if (strain <= kMostStrain && !is_mirrored) return;
  const float share = is_mirrored ? 1 : 1 - kMostStrain / strain;
  Similarity fit = best_similarity(mapped(line.nodes, [](const Node& node) { return Pull{node.at, node.paper}; }));
  fit.turn = direction(fit.turn);
  const std::vector<float> lengths = line.lengths();
  const float middle = line.nodes[line.last() / 2].along;
  for (int k = 0; k <= line.last(); ++k) {
    Node& node = line.nodes[k];
    node.paper = mix(node.paper, fit(node.at), share);
    node.along =
        mix(node.along, middle + std::copysign(1.0F, headway) * (lengths[k] - lengths[line.last() / 2]), share);
  }
}

void relax_grain(Traces& traces) {
  for (const Strand& strand : strands_of(traces)) relax_grain(strand.in(traces), traces[strand.trace].is_fill());
}

}  // namespace

Poses::Poses(const DrawnLayer& layer, float spacing) : has_grain_(layer.poses.size()) {
  Tracer tracer(spacing);
  for (const DrawnPose& pose : layer.poses) {
    traces_.push_back(tracer.traced(pose, pose.from ? traces_[*pose.from] : Traces()));
    if (!pose.edits.empty()) relax_grain(traces_.back());
  }
}

std::vector<std::shared_ptr<const Pairing>> Poses::pair_up(const std::vector<Pair>& pairs) {
  // A cycle comes back to the same pairs, which are matched once.
  std::map<std::tuple<int, int, const MatchPin*>, int> firsts;
  std::vector<int> sources;
  sources.reserve(pairs.size());
  for (const auto& [from, to, pins] : pairs) {
    sources.push_back(
        firsts.try_emplace({from, to, pins.empty() ? nullptr : pins.data()}, count(sources)).first->second);
  }
  std::vector<std::shared_ptr<const Pairing>> pairings(pairs.size());
  parallel_for(count(pairs), [&](int k) {
    const Traces& from = traces_[pairs[k].from];
    const Traces& to = traces_[pairs[k].to];
    if (sources[k] == k) pairings[k] = std::make_shared<Pairing>(from, to, match_poses(from, to, pairs[k].pins));
  });
  for (int k = 0; k < count(pairs); ++k) {
    pairings[k] = pairings[sources[k]];
    has_grain_[pairs[k].from] = true;
    if (!has_grain_[pairs[k].to]) hand_on_grain(*pairings[k], pairs[k].from, pairs[k].to);
    has_grain_[pairs[k].to] = true;
  }
  return pairings;
}

void Poses::hand_on_grain(const Pairing& pairing, int from, int to) {
  const std::vector<Node> given = pairing.ends(traces_[from], traces_[to])[kFrom];
  Traces& taker = traces_[to];
  pairing.scatter(kTo, taker, [&](const Pairing::Run& run, int k, int number) {
    if (!run.strands[kFrom].exists()) return;
    Node& node = run.strands[kTo].in(taker).nodes[number];
    node.paper = given[k].paper;
    node.along = given[k].along;
    taker[run.strands[kTo].trace].slant = traces_[from][run.strands[kFrom].trace].slant;
  });
  relax_grain(taker);
}

void blend_toward(const Traces& base, const Traces& target, const Pairing& pairing, float share, Traces& blended) {
  if (share == 0) return;
  const Both<std::vector<Node>> ends = pairing.ends(base, target);
  const Traces before = blended;
  pairing.scatter(kFrom, base, [&](const Pairing::Run& run, int k, int number) {
    const Node& old = run.strands[kFrom].in(before).nodes[number];
    Node& node = run.strands[kFrom].in(blended).nodes[number];
    node.at = old.at + share * (ends[kTo][k].at - ends[kFrom][k].at);
    node.paper = old.paper + share * (ends[kTo][k].paper - ends[kFrom][k].paper);
    node.along = old.along + share * (ends[kTo][k].along - ends[kFrom][k].along);
    node.radius = std::max(0.0F, old.radius + share * (ends[kTo][k].radius - ends[kFrom][k].radius));
    node.pressure = std::clamp(old.pressure + share * (ends[kTo][k].pressure - ends[kFrom][k].pressure), 0.0F, 1.0F);
  });
  const float held = std::clamp(share, 0.0F, 1.0F);
  std::set<int> added;
  for (const Pairing::Run& run : pairing.runs()) {
    const int from = run.strands[kFrom].trace;
    const int to = run.strands[kTo].trace;
    if (from >= 0 && to >= 0) {
      blended[from].brush = mix(before[from].brush, target[to].brush, target[to].brush == base[from].brush ? 0 : held);
      blended[from].rank = before[from].rank + held * (target[to].rank - base[from].rank);
    } else if (from >= 0) {
      blended[from].presence = std::max(0.0F, before[from].presence - held);
    } else {
      if (added.insert(to).second) {
        blended.push_back({target[to].brush,
                           {},
                           target[to].shape,
                           held,
                           run.washes[kFrom],
                           target[to].identity,
                           target[to].rank + run.rank_shifts[kFrom],
                           target[to].slant});
      }
      Line& line = blended.back().lines.emplace_back(Line{{}, run.closed});
      for (int k = run.first; k < run.end; ++k) line.nodes.push_back(mix(ends[kFrom][k], ends[kTo][k], held));
    }
  }
}

}  // namespace pegbar::paint
