#include "paint/tween/timeline.hpp"

#include "core/lists.hpp"
#include "core/parallel.hpp"

namespace pegbar::paint {
namespace {

/// The speed at which to pass a key: the harmonic mean where the two agree, and none at a hold or a turning back.
Point passing_speed(Point a, Point b) {
  return (length(b) * a + length(a) * b) / (length(a) + length(b) + 1e-12F);
}

}  // namespace

Timeline::Timeline(const DrawnLayer& layer, Poses& poses) : layer_(layer), poses_(poses) {
  std::vector<Poses::Pair> pairs(layer.keys.size() - 1);
  for (int k = 0; k < count(pairs); ++k)
    pairs[k] = {layer.keys[k].pose, layer.keys[k + 1].pose, layer.keys[k + 1].pins};
  for (auto& pairing : poses.pair_up(pairs)) spans_.push_back({std::move(pairing)});
  parallel_for(count(spans_), [&](int k) {
    const std::optional<Easing>& ease = layer.keys[k + 1].ease;
    const bool moves =
        duration(k) > 1 && !(ease && ease->stepped) && (pairs[k].from != pairs[k].to || !layer.references.empty());
    if (moves)
      spans_[k].swing = std::make_unique<Swing>(pairing(k).runs(), pairing(k).ends(pose_at(k), pose_at(k + 1)));
  });
  pace();
  guides_ = mapped(layer.references, [&](const ReferencePoint& reference) { return follow(reference); });
}

/// In pixels a frame.
std::vector<Point> Timeline::own_speeds(int span, Side side) const {
  constexpr float kMoment = 1e-3F;
  const Easing ease = layer_.keys[span + 1].ease.value_or(Easing());
  const float pace =
      ease.stepped ? 0 : (side == kFrom ? ease(kMoment) : 1 - ease(1 - kMoment)) / kMoment / duration(span);
  std::vector<Point> speeds;
  if (const Swing* const swing = spans_[span].swing.get()) {
    speeds = swing->speeds(side);
  } else {
    const Both<std::vector<Node>> ends = pairing(span).ends(pose_at(span), pose_at(span + 1));
    std::ranges::transform(ends[kFrom], ends[kTo], std::back_inserter(speeds),
                           [](const Node& a, const Node& b) { return b.at - a.at; });
  }
  for (Point& speed : speeds) speed *= pace;
  return speeds;
}

/// Values for the nodes of the span beyond one of this span's keys, for this span's nodes.
std::vector<Point> Timeline::across_key(int span, Side side, const std::vector<Point>& beyond,
                                        std::vector<Point> otherwise) const {
  const Traces& pose = pose_at(span + side);
  std::map<Strand, std::vector<Point>> on_pose;
  const Side far_side = side == kFrom ? kTo : kFrom;
  pairing(side == kFrom ? span - 1 : span + 1).scatter(far_side, pose, [&](const Pairing::Run& run, int k, int node) {
    const Strand strand = run.strands[far_side];
    on_pose.try_emplace(strand, strand.in(pose).nodes.size()).first->second[node] = beyond[k];
  });
  for (const Pairing::Run& run : pairing(span).runs()) {
    const auto values = on_pose.find(run.strands[side]);
    for (int k = run.first; k < run.end && values != on_pose.end(); ++k) {
      const auto [first, share] = run.strands[side].in(pose).split(pairing(span).place(side, k));
      otherwise[k] = mix(values->second[first], values->second[first + 1], share);
    }
  }
  return otherwise;
}

/// Both spans at a key are given the same speeds there, so that nothing clicks as it passes.
void Timeline::pace() {
  parallel_for(count(spans_), [&](int span) {
    if (!spans_[span].swing || layer_.keys[span + 1].ease || count(spans_) == 1) return;
    for (const Side side : {kFrom, kTo}) {
      std::vector<Point> speeds = own_speeds(span, side);
      const int next = side == kFrom ? span - 1 : span + 1;
      if (next >= 0 && next < count(spans_)) {
        const std::vector<Point> beyond = across_key(span, side, own_speeds(next, side == kFrom ? kTo : kFrom), speeds);
        std::ranges::transform(speeds, beyond, speeds.begin(), passing_speed);
      }
      spans_[span].speeds[side] = mapped(speeds, [&](Point speed) { return speed * duration(span); });
    }
  });
}

/// The span that a frame is in, and the share of its move that is done.
std::pair<int, float> Timeline::moment(float frame) const {
  const auto next = std::ranges::upper_bound(layer_.keys, frame, {},
                                             [](const PoseKey& key) { return static_cast<float>(key.frame); });
  if (next == layer_.keys.begin()) return {0, 0};
  const int span = static_cast<int>(next - layer_.keys.begin()) - 1;
  if (next == layer_.keys.end() || !spans_[span].swing) return {span, 0};
  const float share = (frame - static_cast<float>(next[-1].frame)) / duration(span);
  return {span, next->ease ? (*next->ease)(share) : share};
}

Figure Timeline::at(float frame) const {
  const auto [span, share] = moment(frame);
  const float order = layer_.poses[layer_.keys[span].pose].order;
  if (share == 0) return {pose_at(span), order};
  const Both<std::vector<Node>> ends = pairing(span).ends(pose_at(span), pose_at(span + 1));
  std::vector<Point> places = spans_[span].swing->at(share, spans_[span].speeds);
  steer(frame, places);
  // An easing may overshoot, which suits a place and nothing else.
  const float held = std::clamp(share, 0.0F, 1.0F);
  std::vector<Node> nodes(places.size());
  for (int k = 0; k < count(nodes); ++k) {
    nodes[k] = mix(ends[kFrom][k], ends[kTo][k], held);
    nodes[k].at = places[k];
  }
  return {pairing(span).assembled(pose_at(span), pose_at(span + 1), nodes, held),
          mix(order, layer_.poses[layer_.keys[span + 1].pose].order, held)};
}

}  // namespace pegbar::paint
