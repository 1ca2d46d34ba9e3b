#include "paint/tween/swing.hpp"

#include "core/lists.hpp"
#include "paint/nearby.hpp"

namespace pegbar::paint {
namespace {

constexpr float kBonesAcross = 70;
constexpr float kStill = 1e-4F;  // Of the size.

// Against a bone's stiffness, which is the size over its length.
constexpr double kWelded = 1e6;
constexpr double kNeighbourly = 0.03;
constexpr double kAnchored = 1e-6;

float angle_near(float angle, float reference) {
  return reference + std::remainder(angle - reference, 2 * kPi);
}

}  // namespace

/// A bone's turn on one frame, which carries the steps that go with it.
struct Swing::Frame {
  Point turned;
  Point back;           ///< Undoes the whole turn.
  Both<float> spins{};  ///< At the keys.

  /// `step` and its `rate` are at the keys. With no rates, it changes evenly within the turning frame.
  [[nodiscard]] Point carried(const Both<Point>& step, const std::optional<Both<Point>>& rate, float share) const {
    const Point last = step[kTo] * back;
    if (!rate) return turned * mix(step[kFrom], last, share);
    const auto within = [&](Side side) { return (*rate)[side] - Point(0, spins[side]) * step[side]; };
    return turned * hermite(step[kFrom], last, within(kFrom), within(kTo) * back, share);
  }
};

Swing::Swing(const std::vector<Pairing::Run>& runs, const Both<std::vector<Node>>& ends)
    : places_{mapped(ends[kFrom], &Node::at), mapped(ends[kTo], &Node::at)} {
  for (const std::vector<Point>& places : places_) {
    Bounds box;
    for (const Point place : places) box.extend(place);
    size_ = std::max(size_, box.diagonal());
  }
  if (runs.empty()) return;
  const std::vector<std::pair<int, int>> joints = find_joints(runs, ends[kFrom]);
  choose_handles(runs, joints);
  find_turns(count(runs), joints);
  net_ = tie_up(joints);
}

float Swing::gap(int a, int b) const {
  return std::max(length(places_[kFrom][a] - places_[kFrom][b]), length(places_[kTo][a] - places_[kTo][b]));
}

int Swing::handle_at(int node) const {
  return static_cast<int>(std::ranges::lower_bound(handles_, node, {}, &Handle::node) - handles_.begin());
}

/// For each end of a line, the nodes of the nearest few other lines that it touches in both keys.
std::vector<std::pair<int, int>> Swing::find_joints(const std::vector<Pairing::Run>& runs,
                                                    const std::vector<Node>& nodes) const {
  constexpr int kMostJoints = 3;
  const float reach = 0.012F * size_;
  const Nearby nearby(places_[kFrom], reach);
  std::vector<int> owners(nodes.size());
  for (int run = 0; run < count(runs); ++run)
    std::fill(owners.begin() + runs[run].first, owners.begin() + runs[run].end, run);
  std::vector<std::pair<int, int>> joints;
  for (int run = 0; run < count(runs); ++run) {
    const int first = runs[run].first;
    const int last = runs[run].end - 1;
    if (gap(first, last) < reach && gap(first, (first + last) / 2) > reach) joints.emplace_back(first, last);
    for (const int end : {first, last}) {
      std::map<int, std::pair<float, int>> nearest;
      nearby.visit(places_[kFrom][end], reach + std::min(nodes[end].radius, reach), [&](int node, float distance) {
        if (owners[node] == run || gap(end, node) > distance + reach / 2) return;
        const std::pair found(gap(end, node), node);
        nearest[owners[node]] = std::min(found, nearest.try_emplace(owners[node], found).first->second);
      });
      auto found = mapped(nearest, [](const auto& item) { return item.second; });
      std::ranges::sort(found);
      for (int k = 0; k < std::min(count(found), kMostJoints); ++k) joints.emplace_back(end, found[k].second);
    }
  }
  return joints;
}

void Swing::choose_handles(const std::vector<Pairing::Run>& runs, const std::vector<std::pair<int, int>>& joints) {
  constexpr float kMostBones = 2500;
  std::vector<char> is_joint(places_[kFrom].size());
  for (const auto& [a, b] : joints) is_joint[a] = is_joint[b] = 1;
  float total = 0;
  for (const Pairing::Run& run : runs) {
    for (int node = run.first + 1; node < run.end; ++node) total += gap(node - 1, node);
  }
  const float spacing = std::max(size_ / kBonesAcross, total / kMostBones);
  for (int run = 0; run < count(runs); ++run) {
    handles_.push_back({runs[run].first, run, count(bones_)});
    float gone = 0;
    for (int node = runs[run].first + 1; node < runs[run].end; ++node) {
      gone += gap(node - 1, node);
      if (gone < spacing && is_joint[node] == 0 && node + 1 < runs[run].end) continue;
      gone = 0;
      handles_.push_back({node, run, count(bones_)});
      bones_.push_back({count(handles_) - 2, 0});
    }
  }
}

/// Each bone turns the short way from its line's turn, and each line the short way from that of a longer one that it
/// joins.
void Swing::find_turns(int runs, const std::vector<std::pair<int, int>>& joints) {
  constexpr float kFlipped = 2.4F;  // Radians. A bone that is so far out of step passes end on instead.
  const auto turn_of = [&](const Bone& bone) {
    const int a = handles_[bone.handle].node;
    const int b = handles_[bone.handle + 1].node;
    return turn_between(places_[kFrom][b] - places_[kFrom][a], places_[kTo][b] - places_[kTo][a]);
  };
  std::vector<Point> sums(runs);
  for (const Bone& bone : bones_) sums[handles_[bone.handle].run] += turn_of(bone);
  std::vector<float> turns = mapped(sums, [](Point sum) { return std::arg(sum); });
  std::multimap<float, std::pair<int, int>, std::greater<>> leaders;
  for (const auto& [a, b] : joints) {
    const auto [lesser, greater] = std::ranges::minmax({handles_[handle_at(a)].run, handles_[handle_at(b)].run}, {},
                                                       [&](int run) { return std::pair(squared(sums[run]), run); });
    leaders.emplace(squared(sums[lesser]), std::pair(lesser, greater));
  }
  for (const auto& [size, pair] : leaders) {
    const float followed = angle_near(turns[pair.first], turns[pair.second]);
    if (std::abs(followed - turns[pair.second]) < kPi / 2) turns[pair.first] = followed;
  }
  for (Bone& bone : bones_) {
    const float whole = turns[handles_[bone.handle].run];
    const float own = angle_near(std::arg(turn_of(bone)), whole);
    bone.turn = std::abs(own - whole) < kFlipped && length(turn_of(bone)) > square(1e-3F * size_) ? own : whole;
  }
}

geometry::SpringNet Swing::tie_up(const std::vector<std::pair<int, int>>& joints) {
  std::vector<geometry::SpringNet::Tie> springs;
  const auto tie = [&](int from, int to, int bone, double stiffness) {
    ties_.push_back({from, to, bone});
    springs.push_back({from, to, stiffness * size_ / (gap(handles_[from].node, handles_[to].node) + 1e-3 * size_)});
  };
  for (int bone = 0; bone < count(bones_); ++bone) tie(bones_[bone].handle, bones_[bone].handle + 1, bone, 1);
  for (const auto& [end, node] : joints)
    tie(handle_at(node), handle_at(end), handles_[handle_at(node)].bone, 1e-3 * kWelded);

  // Each handle also keeps its place beside the nearest other line, so far as it does that in the keys.
  const float reach = size_ * std::min(0.3F, 4 / std::sqrt(static_cast<float>(handles_.size())));
  const Nearby nearby(mapped(handles_, [&](const Handle& handle) { return places_[kFrom][handle.node]; }), reach);
  std::vector<double> anchors;
  for (int here = 0; here < count(handles_); ++here) {
    const int node = handles_[here].node;
    std::pair<float, int> nearest(Bounds::kFar, -1);
    nearby.visit(places_[kFrom][node], reach, [&](int there, float /*distance*/) {
      if (handles_[there].run != handles_[here].run)
        nearest = std::min(nearest, {gap(node, handles_[there].node), there});
    });
    if (const auto [distance, there] = nearest; there >= 0) {
      const auto step = [&](Side side) { return places_[side][node] - places_[side][handles_[there].node]; };
      const int bone = handles_[there].bone;
      const float strain =
          length(step(kTo) - std::polar(1.0F, bones_[bone].turn) * step(kFrom)) / (distance + 0.01F * size_);
      tie(there, here, bone, kNeighbourly * std::exp(-square(strain / 0.2F)));
    }
    // The less a handle moves, the more surely it is what the rest turns about.
    const float moved = length(places_[kTo][node] - places_[kFrom][node]) / size_;
    anchors.push_back(moved < kStill ? kWelded : kAnchored / square(square(std::min(moved, 1.0F)) + 0.01F));
  }
  return {anchors, std::move(springs)};
}

std::vector<Point> Swing::at(float share, const Both<std::vector<Point>>& speeds) const {
  if (!net_) return {};
  const bool is_paced = !speeds[kFrom].empty();
  const auto step = [](const Both<std::vector<Point>>& of, int a, int b) {
    return Both<Point>{of[kFrom][b] - of[kFrom][a], of[kTo][b] - of[kTo][a]};
  };
  const auto rate = [&](int a, int b) { return is_paced ? std::optional(step(speeds, a, b)) : std::nullopt; };
  const std::vector<Frame> frames = mapped(bones_, [&](const Bone& bone) {
    const int a = handles_[bone.handle].node;
    const int b = handles_[bone.handle + 1].node;
    Both<float> spins{bone.turn, bone.turn};
    for (const Side side : {kFrom, kTo}) {
      if (!is_paced) continue;
      const Point along = step(places_, a, b)[side];
      spins[side] = std::clamp(cross(along, step(speeds, a, b)[side]) / (squared(along) + square(1e-4F * size_)),
                               -2 * kPi, 2 * kPi);
    }
    return Frame{std::polar(1.0F, hermite(0.0F, bone.turn, spins[kFrom], spins[kTo], share)),
                 std::polar(1.0F, -bone.turn), spins};
  });
  std::vector<Point> places(places_[kFrom].size());
  for (const Handle& handle : handles_) {
    const int k = handle.node;
    places[k] = is_paced ? hermite(places_[kFrom][k], places_[kTo][k], speeds[kFrom][k], speeds[kTo][k], share)
                         : mix(places_[kFrom][k], places_[kTo][k], share);
  }
  const std::vector<Point> shifts = net_->shifts(mapped(ties_, [&](const Tie& tie) {
    const int a = handles_[tie.from].node;
    const int b = handles_[tie.to].node;
    return frames[tie.bone].carried(step(places_, a, b), rate(a, b), share) - (places[b] - places[a]);
  }));
  for (int handle = 0; handle < count(handles_); ++handle) {
    const int k = handles_[handle].node;
    if (places_[kFrom][k] != places_[kTo][k]) places[k] += shifts[handle];
  }
  for (int bone = 0; bone < count(bones_); ++bone) {
    const int a = handles_[bones_[bone].handle].node;
    const int b = handles_[bones_[bone].handle + 1].node;
    const auto follow = [&](int from, int k) {
      return places[from] + frames[bone].carried(step(places_, from, k), rate(from, k), share);
    };
    for (int k = a + 1; k < b; ++k) {
      const bool is_still =
          places_[kFrom][k] == places_[kTo][k] && places[a] == places_[kFrom][a] && places[b] == places_[kFrom][b];
      places[k] = is_still ? places_[kFrom][k]
                           : mix(follow(a, k), follow(b, k), static_cast<float>(k - a) / static_cast<float>(b - a));
    }
  }
  return places;
}

std::vector<Point> Swing::speeds(Side side) const {
  constexpr float kMoment = 0.01F;
  std::vector<Point> speeds = at(side == kFrom ? kMoment : 1 - kMoment, {});
  for (int k = 0; k < count(speeds); ++k)
    speeds[k] = (speeds[k] - places_[side][k]) / (side == kFrom ? kMoment : -kMoment);
  return speeds;
}

}  // namespace pegbar::paint
