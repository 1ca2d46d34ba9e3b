#include "motion/spring/squash.hpp"

#include "core/parallel.hpp"
#include "motion/spring/bulk.hpp"
#include "motion/spring/supports.hpp"

namespace pegbar::motion {
namespace {

// Shares of a bone's length, which are neared and never reached.
constexpr double kMostSquash = 0.35;
constexpr double kMostStretch = 0.5;
constexpr double kHardestBlow = 6;  // In g. A cut or a glitch in the capture hits no harder than a landing.

/// For each frame, from 0 if the bone's far end is carried along to 1 if the body stands on it.
Curves standing_on(const Body& body, const std::vector<Support>& supports, int joint, int frames) {
  Curves on_legs = Curves::Zero(frames, 1);
  Curves on_this = on_legs;
  for (const Support& support : supports) {
    const bool in_limb = descends(body, joint, support.limb.upper);
    // Also in the air, so that a leap draws the legs out with the trunk.
    if (support.is_leg && in_limb) return Curves::Ones(frames, 1);
    if (support.is_leg) {
      on_legs = on_legs.cwiseMax(support.holds);
    } else if (in_limb || descends(body, support.limb.upper, joint)) {
      on_this = on_this.cwiseMax(support.holds);
    }
  }
  return on_this - on_this.cwiseProduct(on_legs);
}

/// What pulls the bone longer in each frame, in g: the inertia of its far end, or that of the body which stands on it.
Curves pull_on(const Body& body, const Take& take, int joint, const Curves& standing, const Curves& hips) {
  const Vec3& span = body.bones[joint].span;
  const Curves end = acceleration_of(path_of(take, joint, span), beat_of(take));
  const double gravity = gravity_for(body);
  Curves pull(count(take.frames), 1);
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const Vec3 along = take.frames[frame].turns[joint] * span.normalized();
    const double acceleration =
        std::lerp(-along.dot(vector_at(end, frame)), along.dot(vector_at(hips, frame)), standing(frame));
    pull(frame) = softly_bounded(acceleration / gravity, kHardestBlow);
  }
  return pull;
}

/// Each joint stays on the same spot of its parent's flesh, so parts do not come apart.
Stance stretched(const Body& body, const std::vector<float>& slacks, const Stance& plain, const Curves& strains,
                 int frame) {
  Stance stance = plain;
  stance.stretches.resize(body.bones.size(), 1);
  const auto stretch = [&](int joint) {
    const double strain = strains(frame, joint);
    return static_cast<float>(1 + softly_bounded(strain, strain < 0 ? kMostSquash : kMostStretch));
  };
  for (const int joint : body.order) {
    stance.stretches[joint] *= stretch(joint);
    const int parent = body.bones[joint].parent;
    if (parent == kNone) continue;
    const Vec3 span = plain.turns[parent] * body.bones[parent].span;
    stance.points[joint] =
        stance.points[parent] + stretch_matrix(span, stretch(parent)) * (plain.points[joint] - plain.points[parent]);
    if (joint == body.bones[parent].next) stance.points[joint] -= slacks[parent] * (stretch(parent) - 1) * span;
  }
  return stance;
}

}  // namespace

double strain_behind(double stretch) {
  const double limit = stretch < 1 ? kMostSquash : kMostStretch;
  return limit * std::atanh(std::clamp((stretch - 1) / limit, -0.99, 0.99));
}

void squash(const Character& character, const Body& body, const std::vector<BoneSpring>& springs, float amount,
            Take& take) {
  const int frames = count(take.frames);
  const std::vector<Support> supports = find_supports(body, take);
  const Curves hips = acceleration_of(path_of(take, body.hips), beat_of(take));
  Curves strains = Curves::Zero(frames, count(body.bones));
  for (int joint = 0; joint < count(body.bones); ++joint) {
    if (!is_springy(body, joint)) continue;
    const Curves pull = pull_on(body, take, joint, standing_on(body, supports, joint, frames), hips);
    strains.col(joint) = amount * springs[joint].give * respond(springs[joint].spring, pull, beat_of(take));
  }
  const Bulk bulk(character, body);
  const std::vector<float> slacks = bulk.slacks();
  const Take plain = take;
  for (int frame = 0; frame < frames; ++frame)
    take.frames[frame] = stretched(body, slacks, plain.frames[frame], strains, frame);
  restore_supports(body, supports, plain, take);
  parallel_for(frames,
               [&](int frame) { take.frames[frame].girth = bulk.girth(plain.frames[frame], take.frames[frame]); });
}

}  // namespace pegbar::motion
