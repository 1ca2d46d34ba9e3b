#include "motion/lift/refine.hpp"

#include "motion/lift/chain_step.hpp"

namespace pegbar::motion {
namespace {

constexpr int kSolvedTogether = 400;  // Frames that are solved together; it bounds the memory.
constexpr int kOverlap = 30;          // Of these, the ones that are solved again with the next.
// In one chain; the work grows with the cube of the joints and the square of the points.
constexpr int kMostJoints = 14;
constexpr int kMostPoints = 48;
constexpr int kRounds = 9;
constexpr int kFreeRounds = 4;  // The feet are pinned only once the poses have all but settled.

// Radians a second squared. A joint that is still in the picture may yet move as much as the rest do, within these.
constexpr float kLeastUnseen = 0.2F;
constexpr float kMostUnseen = 10;
constexpr float kLeastLever = 0.1F;  // Of the height. The unrest of a shorter stick is mostly jitter.

/// Whether a joint is the top of a limb, a finger or a tail, and is seen, so that what hangs there can be solved apart.
bool starts_branch(const Figure& figure, int joint) {
  const Bone& bone = figure.body.bones[joint];
  return figure.sighting.shows(joint) && figure.body.bones[bone.parent].role != bone.role &&
         (bone.role == Role::kUpperArm || bone.role == Role::kThigh || bone.role == Role::kFinger ||
          is_loose(bone.role));
}

std::vector<Chain> find_chains(const Figure& figure) {
  const Body& body = figure.body;
  std::vector<Chain> chains;
  std::vector<int> chain_of(body.bones.size(), kNone);
  for (const int joint : steering_joints(figure)) {
    int chain = joint == body.hips || starts_branch(figure, joint) ? kNone : chain_of[body.bones[joint].parent];
    if (chain == kNone || count(chains[chain].joints) == kMostJoints) {
      chain = count(chains);
      chains.emplace_back().moved.push_back(joint);
    }
    chains[chain].joints.push_back(joint);
    chain_of[joint] = chain;
  }
  for (const int joint : body.order) {
    const int parent = body.bones[joint].parent;
    if (parent == kNone || chain_of[parent] == kNone) continue;
    std::vector<int>& moved = chains[chain_of[parent]].moved;
    if (chain_of[joint] != kNone || (figure.sighting.shows(joint) && count(moved) < kMostPoints))
      moved.push_back(joint);
  }
  return chains;
}

/// For each steering joint and each frame, the variance of its change of speed: the livelier it is in the picture, the
/// more. The other joints have none.
std::vector<std::vector<float>> liveliness_of(const Figure& figure) {
  const int frames = figure.sighting.frames;
  std::vector<std::vector<float>> variances(figure.offsets.size());
  for (const int joint : steering_joints(figure)) variances[joint].resize(frames);
  std::vector<float> overall(frames);
  for (const Stick& stick : figure.sticks) {
    std::vector<float> unrest = unrest_of(figure, stick, {0, frames}, 2);
    const float lever = std::max(stick.rest.norm(), kLeastLever * figure.height);
    for (int frame = 0; frame < frames; ++frame) {
      unrest[frame] *= 2 / square(lever);
      overall[frame] += unrest[frame] / static_cast<float>(figure.sticks.size());
    }
    for (int joint = stick.to; joint != stick.from;) {
      joint = figure.body.bones[joint].parent;
      std::ranges::transform(variances[joint], unrest, variances[joint].begin(), std::ranges::max);
    }
  }
  const float step = 1 / square(figure.sighting.rate);
  for (std::vector<float>& joint : variances) {
    for (int frame = 0; frame < count(joint); ++frame) {
      joint[frame] += std::clamp(overall[frame], square(kLeastUnseen * step), square(kMostUnseen * step));
    }
  }
  return variances;
}

/// What a pose is held to, apart from the points.
struct Restraints {
  std::vector<Habit> habits;
  std::vector<std::vector<float>> liveliness;
  std::vector<std::vector<FootPin>> pins;
};

void improve(const Figure& figure, const Restraints& restraints, const Chain& chain, Span span, Turns& turns) {
  ChainStep step(figure, chain, span, turns);
  for (int frame = span.first; frame < span.end; ++frame) {
    step.add_points(frame);
    for (const FootPin& pin : restraints.pins[frame]) step.add_pin(frame, pin);
    for (const int joint : chain.moved) {
      const bool bends = joint != figure.body.hips && !restraints.liveliness[joint].empty();
      if (bends) step.add_habit(frame, joint, restraints.habits[joint]);
    }
  }
  for (int place = 0; place < count(chain.joints); ++place) {
    for (int frame = std::max(span.first - 1, 1); frame <= std::min(span.end, count(turns) - 2); ++frame) {
      step.add_inertia(frame, place, 1 / restraints.liveliness[chain.joints[place]][frame]);
    }
  }
  step.take();
}

}  // namespace

void refine_turns(const Figure& figure, const Footfalls& footfalls, Turns& turns, const Progress& progress) {
  const std::vector<Chain> chains = find_chains(figure);
  const int frames = count(turns);
  Restraints restraints{joint_habits(figure.body), liveliness_of(figure), std::vector<std::vector<FootPin>>(frames)};
  for (int round = 0; round < kRounds; ++round) {
    if (round >= kFreeRounds) restraints.pins = pin_feet(figure, footfalls, turns);
    for (Span span; span.end < frames;) {
      progress.report("smoothing", 0.5 + 0.5 * (round + 1.0 * span.end / frames) / kRounds);
      span.first = std::max(span.end - kOverlap, 0);
      span.end = std::min(span.first + kSolvedTogether, frames);
      for (const Chain& chain : chains) improve(figure, restraints, chain, span, turns);
    }
  }
}

}  // namespace pegbar::motion
