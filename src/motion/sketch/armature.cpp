#include "motion/sketch/armature.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "motion/body/ranges.hpp"
#include "motion/sketch/posture.hpp"

namespace pegbar::motion::sketch {
namespace {

/// In heights. A shorter bone cannot be told from the shake of a hand, so it rides on its parent.
constexpr float kShortestBone = 0.02F;
/// Likewise for a tail, an ear or a cape, which a stray stroke could be taken for.
constexpr float kShortestLoose = 0.1F;
constexpr int kMostLoose = 8;
/// A chain of more joints is bent at some of them only.
constexpr int kMostBends = 7;

/// Radians. A drawing may ask for more than anatomy allows, but seldom for a knee that bends backward.
constexpr float kGive = 0.22F;
constexpr float kHingeGive = 0.07F;
/// Radians by which the whole body tends to lean forward, turn and lean aside.
constexpr std::array kCarriage{0.6F, 0.38F, 0.7F};
/// Radians by which a joint tends to differ from where the keys before it lead.
constexpr float kSurprise = 0.8F;
constexpr float kTurnBetweenKeys = 0.2F;

Habit habit_of(const Range& range, const Vec3& start, bool is_hinge) {
  // Halfway between where joints tend to be and where this one is: the first of the thesis's regularisers.
  return {.centre = (range.usual + start) / 2,
          .stiffness = ((range.most - range.least) / 3.5F).cwiseMax(0.12F).cwiseAbs2().cwiseInverse(),
          .least = range.least.cwiseMin(start),
          .most = range.most.cwiseMax(start),
          .wall = 1 / square(is_hinge ? kHingeGive : kGive)};
}

class Builder {
 public:
  Builder(const Body& body, const Stance& start, float yaw)
      : body_(body), ranges_(joint_ranges(body)), node_of_(body.bones.size(), kNone) {
    armature_.camera = rotation_by(Vec3(0, -radians(std::remainder(yaw, 360.0F)), 0));
    armature_.start = start;
    armature_.upright = body.upright;
  }

  Armature build() && {
    add_spine();
    for (const Limb& leg : body_.legs) add_limb(leg, ChainKind::kLeg);
    for (const Limb& arm : body_.arms) add_limb(arm, ChainKind::kArm);
    pair_limbs();
    add_loose_chains();
    for (int joint = 0; joint < count(body_.bones); ++joint) armature_.carriers.push_back(carrier_of(joint));
    return std::move(armature_);
  }

 private:
  [[nodiscard]] int carrier_of(int joint) const {
    while (joint != kNone && node_of_[joint] == kNone) joint = body_.bones[joint].parent;
    return joint == kNone ? 0 : node_of_[joint];
  }

  /// From a node to a point of the rest stance.
  [[nodiscard]] Vec3 offset_to(int node, const Vec3& point) const {
    const int joint = armature_.nodes[node].joint;
    return body_.rest.turns[joint].conjugate() * (point - body_.rest.points[joint]) / body_.height;
  }

  [[nodiscard]] Vec3 end_of(int joint) const {
    return body_.rest.points[joint] + body_.rest.turns[joint] * body_.bones[joint].span;
  }

  [[nodiscard]] std::vector<int> line_from(int joint) const {
    std::vector<int> line{joint};
    while (body_.bones[line.back()].next != kNone) line.push_back(body_.bones[line.back()].next);
    return line;
  }

  void add_joint(Chain& chain, int joint, bool is_hinge = false) {
    const std::vector<Quat>& turns = armature_.start.turns;
    const int parent = chain.nodes.back();
    const Quat& above = turns[body_.bones[joint].parent];
    Node node{.joint = joint,
              .parent = parent,
              .offset = offset_to(parent, body_.rest.points[joint]),
              .link = turns[armature_.nodes[parent].joint].conjugate() * above,
              .start = rotation_vector(above.conjugate() * turns[joint]),
              .habit = {},
              .elastic = body_.bones[body_.bones[joint].parent].next == joint};
    node.habit = habit_of(ranges_[joint], node.start, is_hinge);
    node_of_[joint] = count(armature_.nodes);
    chain.nodes.push_back(count(armature_.nodes));
    armature_.nodes.push_back(node);
  }

  void add_if_apart(Chain& chain, int joint, float shortest = kShortestBone) {
    if (node_of_[joint] == kNone && offset_to(chain.nodes.back(), body_.rest.points[joint]).norm() >= shortest) {
      add_joint(chain, joint);
    }
  }

  int add_point(int parent, const Vec3& offset) {
    Node& node = armature_.nodes.emplace_back();
    node.parent = parent;
    node.offset = offset;
    return count(armature_.nodes) - 1;
  }

  /// Ends the chain at the last joint that its bones lead to, or else at the far end of the flesh.
  void add_tip(Chain& chain) {
    const int last = chain.nodes.back();
    const int joint = armature_.nodes[last].joint;
    const int leaf = line_from(joint).back();
    if (leaf != joint) {
      add_if_apart(chain, leaf);
      if (chain.nodes.back() != last) armature_.nodes.back().elastic = body_.bones[joint].next == leaf;
    } else if (const Vec3 offset = offset_to(last, end_of(joint)); offset.norm() >= kShortestBone) {
      chain.nodes.push_back(add_point(last, offset));
    }
  }

  void add_hips() {
    Node& hips = armature_.nodes.emplace_back();
    hips.joint = body_.hips;
    hips.link = armature_.camera * body_.facing;
    hips.start = rotation_vector(body_.facing.conjugate() * armature_.start.turns[body_.hips]);
    hips.habit.stiffness = Vec3(kCarriage.data()).cwiseAbs2().cwiseInverse();
    node_of_[body_.hips] = 0;
  }

  [[nodiscard]] float length_of(const std::vector<int>& line) const {
    float length = 0;
    for (const int joint : line) length += body_.bones[joint].span.norm() / body_.height;
    return length;
  }

  void add_spine() {
    add_hips();
    Chain spine{.kind = ChainKind::kSpine, .nodes = {0}};
    const float shortest = std::max(kShortestBone, length_of(body_.spine) / (2 * kMostBends));
    for (const int joint : body_.spine) {
      if (joint == body_.head && joint != body_.hips) {
        add_joint(spine, joint);
      } else {
        add_if_apart(spine, joint, shortest);
      }
    }
    spine.end = count(spine.nodes) - 1;
    add_tip(spine);
    const int head = spine.nodes[spine.end];
    Box3 skull;
    for (const Vec3& point : body_.bones[armature_.nodes[head].joint].hull) skull.extend(point / body_.height);
    if (skull.isEmpty()) {
      skull.extend(Vec3::Zero());
      if (spine.nodes.back() != head) skull.extend(armature_.nodes.back().offset);
    }
    armature_.face =
        add_point(head, skull.center().norm() > kShortestBone ? Vec3(skull.center()) : Vec3(0, 2 * kShortestBone, 0));
    armature_.chains.push_back(spine);
  }

  /// A chain that so far holds the node of the spine that carries `joint`.
  [[nodiscard]] Chain chain_toward(int joint, ChainKind kind) const {
    const Chain& spine = armature_.chains.front();
    int anchor = carrier_of(joint);
    while (anchor > spine.nodes[spine.end]) anchor = armature_.nodes[anchor].parent;
    return {.kind = kind, .nodes = {anchor}};
  }

  void add_limb(const Limb& limb, ChainKind kind) {
    if (node_of_[limb.upper] != kNone || !descends(body_, limb.upper, body_.hips)) return;
    Chain chain = chain_toward(limb.upper, kind);
    const int collar = body_.bones[limb.upper].parent;
    if (body_.bones[collar].role == Role::kCollar && node_of_[collar] == kNone) add_joint(chain, collar);
    add_joint(chain, limb.upper);
    for (const int node : std::span(chain.nodes).subspan(1)) armature_.nodes[node].elastic = false;
    chain.root = count(chain.nodes) - 1;
    if (limb.lower != kNone) {
      add_joint(chain, limb.lower, true);
      chain.hinge = limb.hinge;
    }
    if (limb.end != kNone) add_joint(chain, limb.end);
    const int end = count(chain.nodes) - (limb.end != kNone ? 1 : 0);
    if (limb.toe != kNone) add_if_apart(chain, limb.toe);
    add_tip(chain);
    chain.end = std::min(end, count(chain.nodes) - 1);
    if (chain.end == chain.root) return;
    armature_.chains.push_back(chain);
    sides_.push_back(limb.side);
  }

  void pair_limbs() {
    std::vector<Chain>& chains = armature_.chains;
    for (int one = 1; one < count(chains); ++one) {
      for (int other = one + 1; other < count(chains) && chains[one].twin == kNone; ++other) {
        const Chain& a = chains[one];
        const Chain& b = chains[other];
        if (b.twin != kNone || a.kind != b.kind || sides_[one] == sides_[other]) continue;
        if (a.nodes.size() != b.nodes.size() || a.root != b.root) continue;
        chains[one].twin = other;
        chains[other].twin = one;
      }
    }
  }

  void add_loose_chains() {
    std::vector<std::vector<int>> lines;
    for (const int joint : body_.order) {
      const Bone& bone = body_.bones[joint];
      if (!is_loose(bone.role) || node_of_[joint] != kNone || !descends(body_, joint, body_.hips)) continue;
      const Bone& parent = body_.bones[bone.parent];
      if (is_loose(parent.role) || carrier_of(joint) >= armature_.face) continue;
      if (length_of(line_from(joint)) >= kShortestLoose) lines.push_back(line_from(joint));
    }
    std::ranges::stable_sort(lines, std::greater{}, [&](const auto& line) { return length_of(line); });
    lines.resize(std::min(count(lines), kMostLoose));
    for (const std::vector<int>& line : lines) {
      Chain chain = chain_toward(line.front(), ChainKind::kLoose);
      add_joint(chain, line.front());
      armature_.nodes.back().elastic = false;
      chain.root = 1;
      for (const int joint : line) add_if_apart(chain, joint, std::max(kShortestBone, length_of(line) / kMostBends));
      add_tip(chain);
      chain.end = count(chain.nodes) - 1;
      if (chain.end > chain.root) armature_.chains.push_back(chain);
    }
  }

  const Body& body_;
  std::vector<Range> ranges_;
  std::vector<int> node_of_;
  std::vector<Side> sides_{Side::kMiddle};  ///< Of each chain.
  Armature armature_;
};

}  // namespace

Armature make_armature(const Body& body, const Stance& start, float yaw) {
  return Builder(body, start, yaw).build();
}

void expect(Armature& armature, const Body& body, const Stance& stance) {
  Node& hips = armature.nodes.front();
  hips.habit.stiffness.y() = 1 / square(kTurnBetweenKeys);
  hips.link = armature.camera * stance.turns[body.hips];
  hips.start = rotation_vector(stance.turns[body.hips].conjugate() * armature.start.turns[body.hips]);
  const std::vector<Quat> locals = local_turns(body, stance);
  for (Node& node : std::span(armature.nodes).subspan(1)) {
    if (node.joint == kNone) continue;
    Habit& habit = node.habit;
    const Vec3 sum =
        habit.centre.cwiseProduct(habit.stiffness) + rotation_vector(locals[node.joint]) / square(kSurprise);
    habit.stiffness.array() += 1 / square(kSurprise);
    habit.centre = sum.cwiseQuotient(habit.stiffness);
  }
}

bool hangs_from(const Armature& armature, int node, int ancestor) {
  while (node > ancestor) node = armature.nodes[node].parent;
  return node == ancestor;
}

}  // namespace pegbar::motion::sketch
