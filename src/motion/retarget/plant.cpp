#include <map>

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "motion/contacts.hpp"
#include "motion/retarget/footwork.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Times are in seconds.
// The hips take up the slow part of every correction, and the limbs what is quicker than this.
constexpr float kHipsEase = 0.05F;
// A foot in the air lets go of its correction over about this long.
constexpr float kFootEase = 0.25F;
// A body starts to duck or to rise for a contact this long before it.
constexpr float kAnticipation = 0.1F;
// A foot in the air tilts into only this share of its ankle's rise, and clears the ground by the rest.
constexpr float kSwingRoom = 0.6F;
// Any foot may rock up by this share of the height, or a big one on a short leg would never roll.
constexpr float kRock = 0.006F;
constexpr float kMostToeBend = radians(50);
// A leg is not pulled straighter than this to reach, or its knee would snap.
constexpr float kFullReach = 0.995F;

/// How far a limb's end joint is above the lowest of its flesh.
float drop_of(const Body& body, const Limb& limb, const std::vector<int>& joints, const Stance& stance) {
  return end_point(body, limb, stance).y() - lowest_point(body, stance, joints);
}

/// Gives a foot a share of the tilt in `turn`, with its toes flat on the ground where they touch it.
void tilt_foot(const Body& body, const Limb& leg, const Quat& turn, float share, float touching, Stance& stance) {
  const Quat flat = rotation_between(turn * Vec3::UnitY(), Vec3::UnitY()) * turn;
  const Quat tilted = flat.slerp(share, turn);
  set_turn(body, stance, leg.end, tilted);
  if (leg.toe == kNone) return;
  const float heel_up = std::clamp(twist_angle(flat.conjugate() * tilted, Vec3::UnitX()), 0.0F, kMostToeBend);
  set_turn(body, stance, leg.toe, tilted * rotation_by(-touching * heel_up * Vec3::UnitX()));
}

/// How far the pivot of a planted limb goes in a frame beyond what it should.
Vec3 skid(const Body& body, const Support& support, const Take& take, int frame) {
  const float pivot = support.work.pivot[frame];
  Vec3 step = pivot_point(body, support.limb, take.frames[frame], pivot) -
              pivot_point(body, support.limb, take.frames[frame - 1], pivot) - support.work.slide[frame];
  step.y() = 0;
  return step;
}

float hold_over(const Footwork& work, int frame) {
  return std::max(work.planted[frame - 1], work.planted[frame]) *
         smoothstep(0, 0.5F, std::min(work.planted[frame - 1], work.planted[frame]));
}

/// Moves the hips by the weighted mean of what the supports want on each frame. Hands count only where no foot does.
/// `wish` gives a support's shift and its weight.
template <class Wish>
std::vector<Vec3> agreed(const std::vector<Support>& feet, const std::vector<Support>& hands, int frames,
                         const Wish& wish) {
  std::vector<Vec3> shifts(frames, Vec3::Zero());
  std::vector<float> trust(frames);
  for (int frame = 0; frame < frames; ++frame) {
    for (const auto* supports : {&feet, &hands}) {
      const float say = std::max(1 - trust[frame], 0.0F);
      for (const Support& support : *supports) {
        const auto [shift, weight] = wish(support, frame);
        shifts[frame] += say * weight * shift;
        trust[frame] += say * weight;
      }
    }
    if (trust[frame] > 0) shifts[frame] /= trust[frame];
  }
  return bridged<Vec3>(shifts, trust, Vec3::Zero());
}

void shift_frames(const Body& body, const std::vector<Vec3>& shifts, Take& take) {
  for (int frame = 0; frame < count(shifts); ++frame) shift_body(body, take.frames[frame], shifts[frame]);
}

/// Carries the hips along by the steps that this body's own legs take.
void walk_hips(const Body& body, const std::vector<Support>& feet, const std::vector<Support>& hands, Take& take) {
  const auto wish = [&](const Support& support, int frame) -> std::pair<Vec3, float> {
    if (frame == 0) return {Vec3::Zero(), 0};
    return {-skid(body, support, take, frame), hold_over(support.work, frame)};
  };
  std::vector<Vec3> path = agreed(feet, hands, count(take.frames), wish);
  // A leap keeps the speed that it took off with, but a long flight is not steered by one footfall.
  std::vector<float> held(path.size());
  for (const auto* supports : {&feet, &hands}) {
    for (const Support& support : *supports)
      std::ranges::transform(held, support.work.planted, held.begin(), std::plus());
  }
  held = envelope(held, take.frames_in(kAnticipation));
  path.front().setZero();
  for (int frame = 1; frame < count(path); ++frame)
    path[frame] = path[frame - 1] + std::min(held[frame], 1.0F) * path[frame];
  shift_frames(body, smoothed(path, kHipsEase * take.rate), take);
}

/// The y that each frame's footwork asks of a limb's end joint, and the least that keeps it out of the ground.
struct Heights {
  std::vector<float> wanted;
  std::vector<float> least;
};

Heights heights_of(const Body& body, const Support& support, const Take& take) {
  const std::vector<int> joints = extremity(body, support.limb);
  const float flat = drop_of(body, support.limb, joints, neutral_stance(body));
  Heights heights;
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const float least = body.ground + drop_of(body, support.limb, joints, take.frames[frame]);
    const float aloft = std::max(least, body.ground + flat + support.work.rise[frame]);
    heights.least.push_back(least);
    heights.wanted.push_back(std::lerp(aloft, least, support.work.touching[frame]));
  }
  return heights;
}

void stand_hips(const Body& body, const std::vector<Support>& feet, const std::vector<Support>& hands, Take& take) {
  std::map<int, Heights> heights;
  for (const auto* supports : {&feet, &hands}) {
    for (const Support& support : *supports) heights[support.limb.upper] = heights_of(body, support, take);
  }
  const auto wish = [&](const Support& support, int frame) -> std::pair<Vec3, float> {
    const float gap = heights[support.limb.upper].wanted[frame] - end_point(body, support.limb, take.frames[frame]).y();
    return {gap * Vec3::UnitY(), support.work.near[frame] * (0.5F + support.work.planted[frame])};
  };
  shift_frames(body, smoothed(agreed(feet, hands, count(take.frames), wish), kHipsEase * take.rate), take);
}

/// The level shift of a foot on each frame that undoes its skid, spread evenly over each time that it is planted.
std::vector<Vec3> unskid(const Body& body, const Support& foot, const Take& take) {
  const int frames = count(take.frames);
  std::vector<Vec3> shifts(frames, Vec3::Zero());
  std::vector<float> trust(frames);
  for (int first = 0; first < frames;) {
    int end = first + 1;
    Vec3 sum = Vec3::Zero();
    for (; end < frames && hold_over(foot.work, end) > 0; ++end) {
      shifts[end] = shifts[end - 1] - hold_over(foot.work, end) * skid(body, foot, take, end);
      sum += shifts[end];
    }
    for (int frame = first; frame < end && end > first + 1; ++frame) {
      shifts[frame] -= sum / static_cast<float>(end - first);
      trust[frame] = 1;
    }
    first = end;
  }
  shifts = bridged<Vec3>(shifts, trust, Vec3::Zero());
  const std::vector<float> kept = envelope(trust, take.frames_in(kFootEase));
  for (int frame = 0; frame < frames; ++frame) shifts[frame] *= kept[frame];
  return shifts;
}

std::vector<Vec3> foot_goals(const Body& body, const Support& foot, const Take& take) {
  const Heights heights = heights_of(body, foot, take);
  std::vector<Vec3> goals = unskid(body, foot, take);
  for (int frame = 0; frame < count(goals); ++frame) {
    goals[frame] += end_point(body, foot.limb, take.frames[frame]);
    float& y = goals[frame].y();
    y = std::max(std::lerp(y, heights.wanted[frame], foot.work.near[frame]), heights.least[frame]);
  }
  return goals;
}

/// How far the hip must come down for the leg to reach.
float shortfall(const Body& body, const Limb& leg, const Stance& stance, const Vec3& goal) {
  const Vec3 hip = stance.points[leg.upper];
  const Vec3 end = end_point(body, leg, stance);
  const Vec3 knee = leg.lower == kNone ? end : stance.points[leg.lower];
  const float length = std::max(kFullReach * ((knee - hip).norm() + (end - knee).norm()), (end - hip).norm());
  const Vec3 way = hip - goal;
  // A leg that lies level gains nothing by it.
  const float level = std::min(std::hypot(way.x(), way.z()), 0.9F * length);
  return way.y() - std::sqrt(square(length) - square(level));
}

/// How far the trunk, the head, the knees and the elbows are under the ground.
float sinking(const Body& body, const Stance& stance) {
  float lowest = body.ground;
  for (int joint = 0; joint < count(body.bones); ++joint) {
    const Bone& bone = body.bones[joint];
    const bool bears = (bone.role >= Role::kHips && bone.role <= Role::kUpperArm) || bone.role == Role::kThigh;
    if (bears) lowest = std::min(lowest, lowest_point(body, stance, joint));
  }
  return body.ground - lowest;
}

void keep_hand_up(const Body& body, const Limb& arm, Take& take) {
  std::vector<int> joints = extremity(body, arm);
  if (arm.lower != kNone) joints.push_back(arm.lower);
  const auto depth = [&](const Stance& stance) {
    return std::max(body.ground - lowest_point(body, stance, joints), 0.0F);
  };
  const std::vector<float> lifts = envelope(mapped(take.frames, depth), take.frames_in(kHipsEase));
  for (int frame = 0; frame < count(lifts); ++frame) {
    Stance& stance = take.frames[frame];
    if (lifts[frame] > 0) reach(body, arm, end_point(body, arm, stance) + lifts[frame] * Vec3::UnitY(), stance);
  }
}

}  // namespace

void level_foot(const Body& body, const Support& foot, Take& take) {
  const Limb& leg = foot.limb;
  if (leg.end == kNone) return;
  const std::vector<int> joints = extremity(body, leg);
  const float flat = drop_of(body, leg, joints, neutral_stance(body));
  const auto turns = mapped(take.frames, [&](const Stance& stance) { return stance.turns[leg.end] * foot.work.level; });
  std::vector<float> excess(turns.size());
  parallel_for(count(turns), [&](int frame) {
    Stance& stance = take.frames[frame];
    const float touching = foot.work.touching[frame];
    const float room = std::lerp(kSwingRoom, 1.0F, touching) * foot.work.rise[frame] + kRock * body.height;
    // Away from the floor it is free, however big.
    const float free = (1 - foot.work.near[frame]) * body.height * 0.1F;
    const auto fits = [&](float share) {
      tilt_foot(body, leg, turns[frame], share, touching, stance);
      return drop_of(body, leg, joints, stance) <= flat + room + free;
    };
    if (fits(1)) return;
    float share = 0;
    for (int halving = 1; halving <= 7; ++halving) {
      const float step = std::ldexp(1.0F, -halving);
      if (fits(share + step)) share += step;
    }
    excess[frame] = 1 - share;
  });
  excess = envelope(excess, take.frames_in(kHipsEase));
  for (int frame = 0; frame < count(turns); ++frame) {
    tilt_foot(body, leg, turns[frame], 1 - excess[frame], foot.work.touching[frame], take.frames[frame]);
  }
}

void plant(const Body& body, const std::vector<Support>& feet, const std::vector<Support>& hands, Take& take) {
  walk_hips(body, feet, hands, take);
  stand_hips(body, feet, hands, take);
  const auto goals = mapped(feet, [&](const Support& foot) { return foot_goals(body, foot, take); });
  std::vector<float> ducks(take.frames.size());
  for (int frame = 0; frame < count(ducks); ++frame) {
    for (int leg = 0; leg < count(feet); ++leg) {
      const float needed = shortfall(body, feet[leg].limb, take.frames[frame], goals[leg][frame]);
      ducks[frame] = std::max(ducks[frame], feet[leg].work.touching[frame] * needed);
    }
  }
  ducks = envelope(ducks, take.frames_in(kAnticipation));
  std::vector<float> lifts(ducks.size());
  parallel_for(count(ducks), [&](int frame) {
    Stance& stance = take.frames[frame];
    shift_body(body, stance, -ducks[frame] * Vec3::UnitY());
    for (int leg = 0; leg < count(feet); ++leg) {
      // A foot in the air comes down with the hips, as far as the ground lets it.
      reach(body, feet[leg].limb, goals[leg][frame] - (1 - feet[leg].work.near[frame]) * ducks[frame] * Vec3::UnitY(),
            stance);
    }
    lifts[frame] = sinking(body, stance);
  });
  lifts = envelope(lifts, take.frames_in(kHipsEase));
  shift_frames(body, mapped(lifts, [](float lift) -> Vec3 { return lift * Vec3::UnitY(); }), take);
  for (const Support& hand : hands) keep_hand_up(body, hand.limb, take);
}

}  // namespace pegbar::motion
