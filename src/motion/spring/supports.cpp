#include "motion/spring/supports.hpp"

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "motion/contacts.hpp"
#include "motion/spring/bone_springs.hpp"

namespace pegbar::motion {
namespace {

// Above the bottom of the body, in leg lengths. A limb holds fully below the first, and not at all above the second.
constexpr std::array<float, 2> kFootHeights = {0.3F, 0.8F};  // A foot on a stair still holds.
constexpr std::array<float, 2> kHandHeights = {0.08F, 0.25F};
constexpr double kEaseSeconds = 0.05;
constexpr double kShiftSeconds = 0.015;  // Rounds the corner where the weight passes from one limb to another.
// A limb's reach as a share of its length. Nearly straight, a knee would have to snap to make up a small distance.
constexpr float kBent = 0.75F;
constexpr float kStraight = 0.95F;
constexpr int kLiftRounds = 4;
constexpr float kUnseen = 1e-4F;       // In heights.
constexpr float kLeastStretch = 0.5F;  // Not even to keep a contact does a bone go past these.
constexpr float kMostBoneStretch = 2;

int last_bone(const Limb& limb) {
  return limb.lower == kNone ? limb.upper : limb.lower;
}

Vec3 end_of(const Body& body, const Limb& limb, const Stance& stance) {
  if (limb.end != kNone) return stance.points[limb.end];
  const int last = last_bone(limb);
  return stance.points[last] + flesh_matrix(body, stance, last) * body.bones[last].span;
}

std::vector<int> branch_of(const Body& body, int top) {
  std::vector<int> joints = body.order;
  std::erase_if(joints, [&](int joint) { return top == kNone || !descends(body, joint, top); });
  return joints;
}

Support support_of(const Body& body, const Limb& limb, bool is_leg, const Take& take,
                   const std::vector<float>& bottoms) {
  const auto [low, high] = is_leg ? kFootHeights : kHandHeights;
  const float scale = stride_scale(body);
  const std::vector<int> joints = extremity(body, limb);
  Curves near(count(take.frames), 1);
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const float lowest =
        std::min(end_point(body, limb, take.frames[frame]).y(), lowest_point(body, take.frames[frame], joints));
    near(frame) = smoothstep(high, low, (lowest - bottoms[frame]) / scale);
  }
  return {limb, is_leg, enveloped(near, beat_of(take), kEaseSeconds)};
}

/// Brings a limb's end to a goal: by its length and its aim where it is straight, and by its knee where it is bent.
class LimbPin {
 public:
  LimbPin(const Body& body, const Support& support)
      : body_(body),
        limb_(support.limb),
        is_leg_(support.is_leg),
        joints_(branch_of(body, limb_.upper)),
        extremity_(branch_of(body, limb_.end)) {}

  /// Brings the end that share of the way to where it is in `plain`. A hand goes higher if its arm has swollen into the
  /// ground.
  void pin(const Stance& plain, float hold, Stance& stance) const {
    const Vec3 free = end_of(body_, limb_, stance);
    Vec3 goal = free + hold * (end_of(body_, limb_, plain) - free);
    move_end(goal, stance);
    if (is_leg_) return;
    // Raising the hand raises the elbow by less, so it may take a few tries.
    const float floor = std::min(body_.ground, lowest_point(body_, plain, joints_));
    for (int round = 0; round < kLiftRounds; ++round) {
      const float sunk = floor - lowest_point(body_, stance, joints_);
      if (sunk < kUnseen * body_.height) break;
      goal.y() += hold * sunk;
      move_end(goal, stance);
    }
  }

 private:
  void move_end(const Vec3& goal, Stance& stance) const {
    const Vec3 top = stance.points[limb_.upper];
    const Vec3 end = end_of(body_, limb_, stance);
    const float ratio = (goal - top).norm() / (end - top).norm();
    if (!std::isnormal(ratio)) return;
    const bool jointed = limb_.lower != kNone && limb_.end != kNone;
    float straightness = 1;
    if (jointed) {
      const Vec3& knee = stance.points[limb_.lower];
      const float farthest = std::max((goal - top).norm(), (end - top).norm());
      straightness = smoothstep(kBent, kStraight, farthest / ((knee - top).norm() + (end - knee).norm()));
    }
    const auto [least, most] = std::minmax(stance.stretches[limb_.upper], stance.stretches[last_bone(limb_)]);
    const float wanted = std::pow(ratio, straightness);
    const float bounded =
        std::clamp(wanted, std::min(kLeastStretch / least, 1.0F), std::max(kMostBoneStretch / most, 1.0F));
    lengthen(bounded, stance);
    aim(goal, stance);
    if (jointed && (straightness < 1 || bounded != wanted)) reach(body_, limb_, goal, stance);
  }

  [[nodiscard]] bool in_extremity(int joint) const { return std::ranges::contains(extremity_, joint); }

  void lengthen(float ratio, Stance& stance) const {
    const Vec3 top = stance.points[limb_.upper];
    const Vec3 moved = (ratio - 1) * (end_of(body_, limb_, stance) - top);
    for (const int joint : joints_) {
      stance.points[joint] += in_extremity(joint) ? moved : Vec3((ratio - 1) * (stance.points[joint] - top));
      if (!in_extremity(joint) && is_springy(body_, joint)) stance.stretches[joint] *= ratio;
    }
  }

  void aim(const Vec3& goal, Stance& stance) const {
    const Vec3 top = stance.points[limb_.upper];
    const Quat swing = rotation_between(end_of(body_, limb_, stance) - top, goal - top);
    turn_branch(body_, stance, limb_.upper, swing);
    if (limb_.end != kNone) turn_branch(body_, stance, limb_.end, swing.conjugate());
  }

  const Body& body_;
  Limb limb_;
  bool is_leg_;
  std::vector<int> joints_;
  std::vector<int> extremity_;  ///< The hand or the foot, which keeps its shape and its turn.
};

/// How far the body must rise for what it stands on to be as high as it was.
double rise_onto_supports(const Body& body, const std::vector<Support>& supports, const Stance& plain,
                          const Stance& stance, int frame) {
  double rise = 0;
  double held = 0;
  double held_by_legs = 0;
  // The legs come first, and arms take what weight is left.
  for (const Support& support : supports) {
    const double share = support.holds(frame) * (support.is_leg ? 1 : std::max(1 - held_by_legs, 0.0));
    rise += share * (end_of(body, support.limb, plain) - end_of(body, support.limb, stance)).y();
    held += share;
    if (support.is_leg) held_by_legs = held;
  }
  if (held >= 1) return rise / held;
  return rise + (1 - held) * (lowest_point(body, plain) - lowest_point(body, stance));
}

void raise_and_pin(const Body& body, const std::vector<Support>& supports, const Take& plain, const Curves& rises,
                   Take& take) {
  for (int frame = 0; frame < count(take.frames); ++frame) {
    shift_body(body, take.frames[frame], Vec3(0, static_cast<float>(rises(frame)), 0));
  }
  for (const Support& support : supports) {
    const LimbPin limb(body, support);
    for (int frame = 0; frame < count(take.frames); ++frame) {
      const auto hold = static_cast<float>(support.holds(frame));
      if (hold > 0) limb.pin(plain.frames[frame], hold, take.frames[frame]);
    }
  }
}

}  // namespace

std::vector<Support> find_supports(const Body& body, const Take& take) {
  const std::vector<float> bottoms = mapped(take.frames, [&](const Stance& one) { return lowest_point(body, one); });
  std::vector<Support> supports =
      mapped(body.legs, [&](const Limb& leg) { return support_of(body, leg, true, take, bottoms); });
  for (const Limb& arm : body.arms) supports.push_back(support_of(body, arm, false, take, bottoms));
  return supports;
}

void restore_supports(const Body& body, const std::vector<Support>& supports, const Take& plain, Take& take) {
  const int frames = count(take.frames);
  Curves rises(frames, 1);
  for (int frame = 0; frame < frames; ++frame) {
    rises(frame) = rise_onto_supports(body, supports, plain.frames[frame], take.frames[frame], frame);
  }
  rises = smoothed(rises, beat_of(take), kShiftSeconds);
  // A belly or a knee that has swollen into the ground shows only once the limbs are pinned.
  Take trial = take;
  raise_and_pin(body, supports, plain, rises, trial);
  Curves sunk(frames, 1);
  for (int frame = 0; frame < frames; ++frame) {
    const float floor = std::min(body.ground, lowest_point(body, plain.frames[frame]));
    sunk(frame) = std::max(floor - lowest_point(body, trial.frames[frame]), 0.0F);
  }
  raise_and_pin(body, supports, plain, rises + enveloped(sunk, beat_of(take), kEaseSeconds), take);
}

}  // namespace pegbar::motion
