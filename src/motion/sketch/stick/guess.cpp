#include "motion/sketch/stick/guess.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/rotation.hpp"
#include "geometry/surface.hpp"

namespace pegbar::motion::sketch {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
/// A line that is this much of its bone's length is taken to lie flat; the shortfall is as likely the pen's.
constexpr float kFlat = 0.97F;
/// Degrees from the way that the body faces at rest.
constexpr std::array kFacings{0.0F, 30.0F, -30.0F, 60.0F, -60.0F, 95.0F, -95.0F, 140.0F, -140.0F, 180.0F};
/// How far, in heights, a shoulder or hip tends to be from its mark before the trunk is fitted.
constexpr float kBarGive = 0.025F;
/// A slight liking for an arm that swings against the leg on its side, which settles a figure seen in profile.
constexpr float kOpposition = 0.5F;
/// Likewise for the nearer of two limbs, where only one is drawn.
constexpr float kNearness = 3;
/// Limbs that are drawn from one point could be either way round, but are seldom meant to cross.
constexpr float kCrossing = 10;

/// The directions, one or two, in which a bone of that length looks like `seen`.
struct Directions {
  Directions(const Vec2& seen, float length) {
    const Vec2 flat = seen / std::max({seen.norm(), kFlat * length, 1e-6F});
    const float depth = std::sqrt(std::max(0.0F, 1 - flat.squaredNorm()));
    both = {Vec3(flat.x(), flat.y(), depth), Vec3(flat.x(), flat.y(), -depth)};
    size = depth > 0.05F ? 2 : 1;
  }

  [[nodiscard]] const Vec3* begin() const { return both.data(); }
  [[nodiscard]] const Vec3* end() const { return both.data() + size; }

  std::array<Vec3, 2> both;
  int size;
};

struct Aim {
  Quat turn = Quat::Identity();  ///< In the camera's axes.
  Vec3 local = Vec3::Zero();
  float cost = kInfinity;
};

class Aimer {
 public:
  Aimer(const Armature& armature, const Posture& posture) : nodes_(armature.nodes), posture_(posture) {}

  [[nodiscard]] Directions directions(int child, const Vec2& seen) const {
    return {seen, posture_.scale * posture_.lengths[child] * nodes_[child].offset.norm()};
  }

  [[nodiscard]] Aim rated(int node, const Quat& above, const Quat& turn) const {
    const Vec3 local = rotation_vector((above * nodes_[node].link).conjugate() * turn);
    return {turn, local, nodes_[node].habit.cost(local)};
  }

  [[nodiscard]] Quat swung(int child, const Quat& above, const Vec3& direction) const {
    const Quat neutral = above * nodes_[nodes_[child].parent].link;
    return rotation_between(neutral * nodes_[child].offset.normalized(), direction) * neutral;
  }

  /// Of the parent of `child`, whose own parent is turned by `above`.
  [[nodiscard]] Aim bone(int child, const Quat& above, const Vec2& seen) const {
    Aim best;
    for (const Vec3& direction : directions(child, seen)) {
      const Aim aim = rated(nodes_[child].parent, above, swung(child, above, direction));
      if (aim.cost < best.cost) best = aim;
    }
    return best;
  }

  /// Of an upper arm or thigh, twisted so that its hinge can bend the next bone as drawn.
  [[nodiscard]] Aim hinged(const Chain& chain, const Quat& above, const Vec2& upper, const Vec2& lower) const {
    const int root = chain.nodes[chain.root];
    const int middle = chain.nodes[chain.root + 1];
    const int end = chain.nodes[chain.root + 2];
    Aim best;
    float least = kInfinity;
    for (const Vec3& first : directions(middle, upper)) {
      const Quat plain = swung(middle, above, first);
      const Vec3 hinge = plain * nodes_[middle].link * chain.hinge;
      for (const Vec3& second : directions(end, lower)) {
        const Vec3 wanted = first.cross(second);
        const float twist = std::atan2(hinge.cross(wanted).dot(first), hinge.dot(wanted));
        for (const float share : {1.0F, 0.6F, 0.0F}) {
          const Aim aim = rated(root, above, rotation_by(share * twist * first) * plain);
          const float cost = aim.cost + rated(middle, aim.turn, swung(end, aim.turn, second)).cost;
          if (cost < least) std::tie(least, best) = std::pair(cost, aim);
        }
      }
    }
    return best;
  }

 private:
  const std::vector<Node>& nodes_;
  const Posture& posture_;
};

struct LimbGuess {
  std::vector<std::pair<int, Vec3>> turns;
  Vec3 reach = Vec3::Zero();  ///< Of its first bone, as a unit vector in the hips' frame.
  float cost = 0;
};

LimbGuess guess_limb(const Armature& armature, const Chain& chain, std::span<const Mark> marks, bool traced,
                     const Posture& posture, const Frames& frames) {
  if (marks.empty()) return {};
  const int root = chain.nodes[chain.root];
  const Aimer aimer(armature, posture);
  LimbGuess guess;
  Vec2 from = frames.points[root].head<2>();
  guess.cost = -kNearness * frames.points[root].z() / posture.scale;
  for (; marks.front().place <= chain.root; marks = marks.subspan(1)) {
    if (marks.front().place < chain.root) continue;
    if (traced) guess.cost += robust((marks.front().at - from).norm() / (kBarGive * posture.scale));
    from = marks.front().at;
  }
  Quat above = frames.turns[armature.nodes[root].parent];
  for (int i = 0; i < count(marks); ++i) {
    const int child = chain.nodes[marks[i].place];
    const Vec2 seen = marks[i].at - std::exchange(from, marks[i].at);
    const bool is_hinged = i == 0 && count(marks) > 1 && !chain.hinge.isZero();
    const Aim aim = is_hinged ? aimer.hinged(chain, above, seen, marks[1].at - from) : aimer.bone(child, above, seen);
    if (i == 0) {
      guess.reach = frames.turns[0].conjugate() * aim.turn * armature.nodes[child].offset.normalized();
      const float length = posture.scale * posture.lengths[child] * armature.nodes[child].offset.norm();
      if (traced) guess.cost += robust(std::max(0.0F, seen.norm() - length) / (kBarGive * posture.scale));
    }
    guess.turns.emplace_back(armature.nodes[child].parent, aim.local);
    guess.cost += 2 * robust(std::sqrt(aim.cost));
    above = aim.turn;
  }
  return guess;
}

/// For freehand twins: the cost of each lying on the other's side, at its root and at its first bend.
float crossing_cost(const Chain& one, const Chain& other, std::span<const Mark> ones, std::span<const Mark> others,
                    const Frames& frames) {
  const Vec3 bar = (frames.points[one.nodes[one.root]] - frames.points[other.nodes[other.root]]).normalized();
  float cost = 0;
  for (const int place : {one.root, one.root + 1}) {
    const auto own = std::ranges::find(ones, place, &Mark::place);
    const auto twin = std::ranges::find(others, place, &Mark::place);
    if (own == ones.end() || twin == others.end()) continue;
    cost += kCrossing *
            std::clamp((twin->at - own->at).dot(bar.head<2>()) / (3 * kBarGive * frames.scale), 0.0F, 1.0F) *
            bar.head<2>().squaredNorm();
  }
  return cost;
}

/// The turn of the hips that points the trunk along `direction`: in the picture's plane first, then out of it.
Quat trunk_turn(const Quat& facing, const Vec3& trunk, const Vec3& direction) {
  const Vec3 axis = facing * trunk;
  const bool is_seen = axis.head<2>().norm() > 0.3F && direction.head<2>().norm() > 0.3F;
  const float roll =
      std::atan2(geometry::cross(axis.head<2>(), direction.head<2>()), axis.head<2>().dot(direction.head<2>()));
  const Quat rolled = rotation_by(Vec3(0, 0, is_seen ? roll : 0)) * facing;
  return rotation_between(rolled * trunk, direction) * rolled;
}

float guess_spine(const Armature& armature, const Reading& reading, Posture& posture) {
  const std::vector<Mark>& marks = reading.marks.front();
  const Aimer aimer(armature, posture);
  Quat above = armature.nodes[0].link * rotation_by(posture.turns[0]);
  float cost = armature.nodes[0].habit.cost(posture.turns[0]);
  for (int i = 2; i < count(marks); ++i) {
    const int child = node_of(armature, reading, 0, marks[i]);
    const int node = armature.nodes[child].parent;
    const Aim aim = aimer.bone(child, above, marks[i].at - marks[i - 1].at);
    // A short bone's direction is too uncertain to follow in full.
    const float trust = smoothstep(0, 0.15F, armature.nodes[child].offset.norm());
    posture.turns[node] = trust * aim.local;
    above = above * armature.nodes[node].link * rotation_by(posture.turns[node]);
    cost += robust(std::sqrt(2 * armature.nodes[node].habit.cost(posture.turns[node])));
  }
  return cost;
}

/// A freehand line's stretch goes with it to the other side.
void swap_twin_lengths(const Chain& one, const Chain& other, bool traced, Posture& posture) {
  if (traced) return;
  for (int place = one.root + 1; place < std::min(count(one.nodes), count(other.nodes)); ++place) {
    std::swap(posture.lengths[one.nodes[place]], posture.lengths[other.nodes[place]]);
  }
}

}  // namespace

float guess_limbs(const Armature& armature, Reading& reading, Posture& posture) {
  const std::vector<Chain>& chains = armature.chains;
  const bool traced = reading.labelling.build->traced;
  for (const Chain& chain : std::span(chains).subspan(1)) {
    for (const int node : std::span(chain.nodes).subspan(chain.root)) posture.turns[node] = armature.nodes[node].start;
  }
  const Frames frames = frames_of(armature, posture);
  const auto guess = [&](int chain, int marks) {
    return guess_limb(armature, chains[chain], reading.marks[marks], traced, posture, frames);
  };
  float cost = 0;
  float stride = 0;  // How far the left leg is ahead of the right.
  for (int one = 1; one < count(chains); ++one) {
    const int other = chains[one].twin;
    if (other != kNone && other < one) continue;
    std::array<LimbGuess, 2> pair{guess(one, one), {}};
    if (other != kNone) {
      pair[1] = guess(other, other);
      const auto swap_lengths = [&] { swap_twin_lengths(chains[one], chains[other], traced, posture); };
      swap_lengths();
      std::array<LimbGuess, 2> swapped{guess(one, other), guess(other, one)};
      swap_lengths();
      const float side = std::copysign(
          1.0F,
          (frames.turns[0].conjugate() * (frames.points[chains[one].nodes[chains[one].root]] - frames.points[0])).x());
      const auto lead = [&](const auto& limbs) { return side * (limbs[0].reach.z() - limbs[1].reach.z()); };
      if (!traced) {
        pair[0].cost += crossing_cost(chains[one], chains[other], reading.marks[one], reading.marks[other], frames);
        swapped[0].cost += crossing_cost(chains[one], chains[other], reading.marks[other], reading.marks[one], frames);
      }
      const auto total = [&](const auto& limbs) {
        return limbs[0].cost + limbs[1].cost + kOpposition * stride * lead(limbs);
      };
      if (total(swapped) < total(pair)) {
        pair = std::move(swapped);
        swap_lengths();
        std::swap(reading.marks[one], reading.marks[other]);
        std::swap(reading.labelling.trails[one], reading.labelling.trails[other]);
      }
      if (chains[one].kind == ChainKind::kLeg) stride = lead(pair);
    }
    for (const LimbGuess& limb : pair) {
      cost += limb.cost;
      for (const auto& [node, turn] : limb.turns) posture.turns[node] = turn;
    }
  }
  return cost;
}

void guess_body(const Armature& armature, bool hips_held, Reading& reading, Posture& posture) {
  const std::vector<Mark> spine = reading.marks.front();
  posture.origin = spine.front().at;
  const int chest = std::max(1, std::min(armature.chains.front().end - 1, count(spine) - 1));
  const Frames rest = frames_of(armature, posture);
  const Vec3 trunk =
      rest.turns[0].conjugate() * (rest.points[node_of(armature, reading, 0, spine[chest])] - rest.points[0]);
  const Reading given = reading;
  const Posture start = posture;
  float least = kInfinity;
  const auto consider = [&](const Vec3& hips) {
    if (armature.nodes[0].habit.cost(hips) > least) return;
    Reading read = given;
    Posture tried = start;
    tried.turns[0] = hips;
    float cost = guess_spine(armature, read, tried);
    if (cost < least) cost += guess_limbs(armature, read, tried);
    if (cost >= least) return;
    least = cost;
    reading = std::move(read);
    posture = std::move(tried);
  };
  if (hips_held) return consider(start.turns[0]);
  const Quat& link = armature.nodes[0].link;
  for (const float facing : kFacings) {
    for (const Vec3& direction : Directions(spine[chest].at - spine[0].at, trunk.norm())) {
      const Quat turned = link * rotation_by(Vec3(0, radians(facing), 0));
      consider(rotation_vector(link.conjugate() * trunk_turn(turned, trunk.normalized(), direction)));
    }
  }
}

}  // namespace pegbar::motion::sketch
