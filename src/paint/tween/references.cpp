// Moving reference points. Each bends the paths of the nodes that move as it does, by an offset that is none at the
// keys.
#include "core/lists.hpp"
#include "paint/tween/timeline.hpp"

namespace pegbar::paint {
namespace {

using Offsets = std::map<float, Point>;

/// That of the parabola through a knot and its neighbours, so a lone offset between two keys makes a thrown arc.
Point slope_at(const Offsets& offsets, Offsets::const_iterator knot) {
  auto middle = knot;
  if (middle == offsets.begin()) ++middle;
  if (std::next(middle) == offsets.end()) --middle;
  const auto& [before, a] = *std::prev(middle);
  const auto& [after, c] = *std::next(middle);
  const Point rise = (middle->second - a) / (middle->first - before);
  const Point bend = ((c - middle->second) / (after - middle->first) - rise) / (after - before);
  return rise + bend * (2 * knot->first - before - middle->first);
}

int nearest_node(const std::vector<Node>& nodes, Point place) {
  const auto nearest = std::ranges::min_element(nodes, {}, [&](const Node& node) { return squared(node.at - place); });
  return nearest == nodes.end() ? -1 : static_cast<int>(nearest - nodes.begin());
}

}  // namespace

Timeline::Guide Timeline::follow(const ReferencePoint& reference) const {
  Guide guide{std::vector<int>(spans_.size(), -1), std::vector<Offsets>(spans_.size()),
              reference.reach.value_or(Bounds::kFar)};
  // The point need not be on a line: it rides beside the nearest node.
  Point beside;
  for (const Side side : {kFrom, kTo}) {
    Point place = point_of(reference.point);
    const int way = side == kFrom ? 1 : -1;
    for (int span = reference.key - side; span >= 0 && span < count(spans_); span += way) {
      const Both<std::vector<Node>> ends = pairing(span).ends(pose_at(span), pose_at(span + 1));
      const int node = guide.nodes[span] = nearest_node(ends[side], place);
      if (node < 0) break;
      if (span == reference.key - side) beside = place - ends[side][node].at;
      place = ends[1 - side][node].at;
    }
  }
  for (const auto& [frame, place] : reference.through) {
    const auto [span, share] = moment(static_cast<float>(frame));
    if (share == 0 || guide.nodes[span] < 0) continue;
    guide.offsets[span][static_cast<float>(frame)] =
        point_of(place) - beside - spans_[span].swing->at(share, spans_[span].speeds)[guide.nodes[span]];
    for (const int key : {span, span + 1}) guide.offsets[span][static_cast<float>(layer_.keys[key].frame)] = {};
  }
  return guide;
}

/// At a key it has the slope that the span beyond has there, unless that is a hold or either is eased: then it may
/// bounce.
Point Timeline::offset_at(const Guide& guide, int span, float frame) const {
  const Offsets& offsets = guide.offsets[span];
  if (offsets.empty()) return {};
  const auto slope = [&](Offsets::const_iterator knot) {
    const Point own = slope_at(offsets, knot);
    const int next = knot == offsets.begin() ? span - 1 : span + 1;
    if ((knot != offsets.begin() && std::next(knot) != offsets.end()) || next < 0 || next == count(spans_)) return own;
    const Offsets& beyond = guide.offsets[next];
    const bool is_hold = beyond.empty() && layer_.keys[next].pose == layer_.keys[next + 1].pose;
    if (is_hold || layer_.keys[span + 1].ease || layer_.keys[next + 1].ease) return own;
    return beyond.empty() ? Point() : (own + slope_at(beyond, beyond.find(knot->first))) / 2.0F;
  };
  const auto next = offsets.upper_bound(frame);
  const auto last = std::prev(next);
  const float duration = next->first - last->first;
  return hermite(last->second, next->second, slope(last) * duration, slope(next) * duration,
                 (frame - last->first) / duration);
}

/// For each node, how far it goes with the guide's: 1 if it moves as far the same way, and 0 if it stays still. At a
/// key this takes in the spans on both sides, so it is the same in both.
std::vector<float> Timeline::sympathies(const Guide& guide, int span, float share) const {
  const auto agreement = [&](int of) {
    const Both<std::vector<Node>> ends = pairing(of).ends(pose_at(of), pose_at(of + 1));
    std::vector<Point> terms(ends[kFrom].size());
    if (guide.nodes[of] < 0) return terms;
    const Point lead = ends[kTo][guide.nodes[of]].at - ends[kFrom][guide.nodes[of]].at;
    for (int k = 0; k < count(terms); ++k) terms[k] = {dot(ends[kTo][k].at - ends[kFrom][k].at, lead), squared(lead)};
    return terms;
  };
  const std::vector<Point> own = agreement(span);
  std::vector<float> shares(own.size());
  for (const Side side : {kFrom, kTo}) {
    const int next = side == kFrom ? span - 1 : span + 1;
    const std::vector<Point> beyond =
        next >= 0 && next < count(spans_) ? across_key(span, side, agreement(next), own) : own;
    for (int k = 0; k < count(own); ++k) {
      const Point sum = own[k] + beyond[k] + Point(1, 1);
      shares[k] += (side == kFrom ? 1 - share : share) * std::clamp(sum.real() / sum.imag(), 0.0F, 1.0F);
    }
  }
  return shares;
}

/// Between several, a node takes the most from the nearest, where Reeves's patches would fold.
void Timeline::steer(float frame, std::vector<Point>& places) const {
  const auto [span, share] = moment(frame);
  std::vector<Point> sums(guides_.empty() ? 0 : places.size());
  std::vector<float> weights(sums.size(), 1e-30F);
  for (const Guide& guide : guides_) {
    if (guide.nodes[span] < 0) continue;
    const Point offset = offset_at(guide, span, frame);
    const std::vector<float> sympathy = sympathies(guide, span, std::clamp(share, 0.0F, 1.0F));
    for (int k = 0; k < count(places); ++k) {
      const float distance = length(places[k] - places[guide.nodes[span]]);
      const float weight = 1 / (square(distance) + 1e-2F);
      sums[k] += weight * sympathy[k] * smoothstep(guide.reach, 0, distance) * offset;
      weights[k] += weight;
    }
  }
  for (int k = 0; k < count(sums); ++k) places[k] += sums[k] / weights[k];
}

}  // namespace pegbar::paint
