#include <map>
#include <span>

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
// The furthest that a foot or the pelvis is turned from the source's.
constexpr float kMostTwist = radians(25);

// Hips count as narrow at this share of a leg.
constexpr float kNarrowHips = 0.15F;
constexpr float kMostPlantedToeBend = radians(50);
// A foot may miss its place by this share of the height.
constexpr float kSlack = 0.002F;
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
  const float heel_up = std::clamp(twist_angle(flat.conjugate() * tilted, Vec3::UnitX()), 0.0F, kMostPlantedToeBend);
  set_turn(body, stance, leg.toe, tilted * rotation_by(-touching * heel_up * Vec3::UnitX()));
}

/// How far the pivot of a planted limb goes in a frame beyond what it should.
Vec3 skid(const Body& body, const LimbPlan& support, const Take& take, int frame) {
  return step_of(body, support.limb, take, frame, support.work.pivot[frame]) - support.work.slide[frame];
}

float hold_over(const Footwork& work, int frame) {
  return std::max(work.planted[frame - 1], work.planted[frame]) *
         smoothstep(0, 0.5F, std::min(work.planted[frame - 1], work.planted[frame]));
}

/// Each run of frames through which a foot is held: its first, and the one after its last.
std::vector<std::pair<int, int>> spells_of(const Footwork& work) {
  std::vector<std::pair<int, int>> spells;
  for (int frame = 1; frame < count(work.planted); ++frame) {
    if (hold_over(work, frame) <= 0) continue;
    if (spells.empty() || spells.back().second < frame) spells.emplace_back(frame - 1, frame);
    spells.back().second = frame + 1;
  }
  return spells;
}

/// The weighted mean of what the supports want on each frame. Hands count only where no foot does.
/// `wish` gives a support's shift and its weight.
template <class Wish>
std::vector<Vec3> agreed(const std::vector<LimbPlan>& feet, const std::vector<LimbPlan>& hands, int frames,
                         const Wish& wish) {
  std::vector<Vec3> shifts(frames, Vec3::Zero());
  std::vector<float> trust(frames);
  for (int frame = 0; frame < frames; ++frame) {
    for (const auto* supports : {&feet, &hands}) {
      const float say = std::max(1 - trust[frame], 0.0F);
      for (const LimbPlan& support : *supports) {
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
void walk_hips(const Body& body, const std::vector<LimbPlan>& feet, const std::vector<LimbPlan>& hands, Take& take) {
  const auto wish = [&](const LimbPlan& support, int frame) -> std::pair<Vec3, float> {
    if (frame == 0) return {Vec3::Zero(), 0};
    return {-skid(body, support, take, frame), hold_over(support.work, frame)};
  };
  std::vector<Vec3> path = agreed(feet, hands, count(take.frames), wish);
  // A leap keeps the speed that it took off with, but a long flight is not steered by one footfall.
  std::vector<float> held(path.size());
  for (const auto* supports : {&feet, &hands}) {
    for (const LimbPlan& support : *supports)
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

Heights heights_of(const Body& body, const LimbPlan& support, const Take& take) {
  std::vector<int> joints = extremity(body, support.limb);
  // A knee may be lower than the foot, and much of a paw may be on the shin.
  if (support.limb.lower != kNone) joints.push_back(support.limb.lower);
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

void stand_hips(const Body& body, const std::vector<LimbPlan>& feet, const std::vector<LimbPlan>& hands, Take& take) {
  std::map<int, Heights> heights;
  for (const auto* supports : {&feet, &hands}) {
    for (const LimbPlan& support : *supports) heights[support.limb.upper] = heights_of(body, support, take);
  }
  const auto wish = [&](const LimbPlan& support, int frame) -> std::pair<Vec3, float> {
    const float gap = heights[support.limb.upper].wanted[frame] - end_point(body, support.limb, take.frames[frame]).y();
    return {gap * Vec3::UnitY(), support.work.near[frame] * (0.5F + support.work.planted[frame])};
  };
  shift_frames(body, smoothed(agreed(feet, hands, count(take.frames), wish), kHipsEase * take.rate), take);
}

/// What undoes a drift while a foot is planted, spread evenly over each time that it is, and let go of in the air.
/// `drift` gives a frame's change since the one before.
std::vector<Vec3> undone(const Footwork& work, const Take& take, const auto& drift) {
  const int frames = count(take.frames);
  std::vector<Vec3> shifts(frames, Vec3::Zero());
  std::vector<float> trust(frames);
  for (const auto& [first, end] : spells_of(work)) {
    Vec3 sum = Vec3::Zero();
    for (int frame = first + 1; frame < end; ++frame) {
      shifts[frame] = shifts[frame - 1] - hold_over(work, frame) * drift(frame);
      sum += shifts[frame];
    }
    for (int frame = first; frame < end; ++frame) {
      shifts[frame] -= sum / static_cast<float>(end - first);
      trust[frame] = 1;
    }
  }
  shifts = bridged<Vec3>(shifts, trust, Vec3::Zero());
  const std::vector<float> kept = envelope(trust, take.frames_in(kFootEase));
  for (int frame = 0; frame < frames; ++frame) shifts[frame] *= kept[frame];
  return shifts;
}

/// Keeps a planted foot from rolling onto its side, as captured ones do. One that is longer than the source's also
/// swivels less, so that neither end of it sweeps further.
void steady_foot(const Body& body, const LimbPlan& foot, std::vector<Quat>& turns, const Take& take) {
  const Stance neutral = neutral_stance(body);
  const float length =
      on_ground(far_point(body, foot.limb, neutral) - end_point(body, foot.limb, neutral)).norm() / body.height;
  const float excess = length > foot.work.length ? 1 - foot.work.length / length : 0;
  const auto drift = [&](int frame) -> Vec3 {
    const float swivel = twist_angle(turns[frame] * turns[frame - 1].conjugate(), Vec3::UnitY());
    return {0, excess * swivel, twist_angle(turns[frame - 1].conjugate() * turns[frame], Vec3::UnitZ())};
  };
  const std::vector<Vec3> held = undone(foot.work, take, drift);
  for (int frame = 0; frame < count(turns); ++frame) {
    const Quat swivel = rotation_by(softly_within(kMostTwist, held[frame].y()) * Vec3::UnitY());
    turns[frame] = swivel * turns[frame] * rotation_by(softly_within(kMostTwist, held[frame].z()) * Vec3::UnitZ());
  }
}

/// Turns the pelvis under the spine, so that hips of another width suit the two feet without bending a knee.
void suit_pelvis(const Body& body, const std::vector<LimbPlan>& feet, const std::vector<std::vector<Vec3>>& goals,
                 Take& take) {
  if (feet.size() != 2 || body.spine.size() < 2) return;
  const Limb& one = feet[0].limb;
  const Limb& other = feet[1].limb;
  std::vector<Vec3> turns;
  turns.reserve(take.frames.size());
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const Stance& stance = take.frames[frame];
    const Vec3 across = stance.points[one.upper] - stance.points[other.upper];
    const Vec3 gap =
        (goals[0][frame] - end_point(body, one, stance)) - (goals[1][frame] - end_point(body, other, stance));
    // Narrow hips would have to turn far to do any good.
    const Vec3 turn =
        across.cross(gap) /
        (across.squaredNorm() + square(kNarrowHips * (end_point(body, one, stance) - stance.points[one.upper]).norm()));
    turns.emplace_back(softly_within(kMostTwist, turn.norm()) * turn.normalized());
  }
  turns = smoothed(turns, kHipsEase * take.rate);
  for (int frame = 0; frame < count(turns); ++frame) {
    Stance& stance = take.frames[frame];
    const auto middle = [&]() -> Vec3 { return (stance.points[one.upper] + stance.points[other.upper]) / 2; };
    const Vec3 before = middle();
    const Quat turn = rotation_by(turns[frame]);
    turn_branch(body, stance, body.hips, turn);
    for (const int kept : {one.upper, other.upper, body.spine[1]}) turn_branch(body, stance, kept, turn.conjugate());
    shift_body(body, stance, before - middle());
  }
}

std::vector<Vec3> foot_goals(const Body& body, const LimbPlan& foot, const Take& take) {
  const Heights heights = heights_of(body, foot, take);
  std::vector<Vec3> goals = undone(foot.work, take, [&](int frame) { return skid(body, foot, take, frame); });
  for (int frame = 0; frame < count(goals); ++frame) {
    goals[frame] += end_point(body, foot.limb, take.frames[frame]);
    float& y = goals[frame].y();
    y = std::max(std::lerp(y, heights.wanted[frame], foot.work.near[frame]), heights.least[frame]);
  }
  return goals;
}

/// The goal, moved by an unseen amount along the leg to where that already reaches. Near the straight, a knee bends by
/// ten degrees for a hundredth of the leg's length.
Vec3 eased(const Body& body, const Limb& leg, const Stance& stance, const Vec3& goal) {
  const Vec3 way = goal - stance.points[leg.upper];
  const float spare = (end_point(body, leg, stance) - stance.points[leg.upper]).norm() - way.norm();
  return goal + softly_within(kSlack * body.height, spare) * way.normalized();
}

/// How far the hip must come down for the leg to reach.
float shortfall(const Body& body, const Limb& leg, const Stance& stance, const Vec3& goal) {
  const Vec3 hip = stance.points[leg.upper];
  const Vec3 end = end_point(body, leg, stance);
  const Vec3 knee = leg.lower == kNone ? end : stance.points[leg.lower];
  const float length =
      std::max(kFullReach * ((knee - hip).norm() + (end - knee).norm()), (end - hip).norm()) + kSlack * body.height;
  const Vec3 way = hip - goal;
  // A leg that lies level gains nothing by it.
  const float level = std::min(std::hypot(way.x(), way.z()), 0.9F * length);
  return way.y() - std::sqrt(square(length) - square(level));
}

}  // namespace

void level_foot(const Body& body, const LimbPlan& foot, Take& take) {
  const Limb& leg = foot.limb;
  if (leg.end == kNone) return;
  const std::vector<int> joints = extremity(body, leg);
  const float flat = drop_of(body, leg, joints, neutral_stance(body));
  auto turns = mapped(take.frames, [&](const Stance& stance) { return stance.turns[leg.end] * foot.work.level; });
  steady_foot(body, foot, turns, take);
  // The feet of one who kneels or lies rest on their insteps or heels.
  const auto standing = [&](int frame) { return smoothstep(0.15F, 0.45F, shin_rise(leg, take.frames[frame])); };
  std::vector<float> excess(turns.size());
  parallel_for(count(turns), [&](int frame) {
    Stance& stance = take.frames[frame];
    const float touching = foot.work.touching[frame];
    const float room = std::lerp(kSwingRoom, 1.0F, touching) * foot.work.rise[frame] + kRock * body.height;
    const auto fits = [&](float flattening) {
      tilt_foot(body, leg, turns[frame], 1 - flattening, touching, stance);
      return drop_of(body, leg, joints, stance) <= flat + room;
    };
    if (!fits(0)) excess[frame] = standing(frame) * least_share(fits);
  });
  // A share that changed while the foot was planted would itself move the toes.
  for (const auto& [first, end] : spells_of(foot.work)) {
    const auto spell = std::span(excess).subspan(first, end - first);
    std::ranges::fill(spell, std::ranges::max(spell));
  }
  excess = envelope(excess, take.frames_in(kHipsEase));
  for (int frame = 0; frame < count(turns); ++frame) {
    tilt_foot(body, leg, turns[frame], 1 - standing(frame) * excess[frame], foot.work.touching[frame],
              take.frames[frame]);
  }
}

void plant(const Body& body, const std::vector<LimbPlan>& feet, const std::vector<LimbPlan>& hands, Take& take) {
  walk_hips(body, feet, hands, take);
  stand_hips(body, feet, hands, take);
  const auto goals = mapped(feet, [&](const LimbPlan& foot) { return foot_goals(body, foot, take); });
  suit_pelvis(body, feet, goals, take);
  std::vector<float> ducks(take.frames.size());
  for (int frame = 0; frame < count(ducks); ++frame) {
    for (int leg = 0; leg < count(feet); ++leg) {
      const float needed = shortfall(body, feet[leg].limb, take.frames[frame], goals[leg][frame]);
      ducks[frame] = std::max(ducks[frame], feet[leg].work.touching[frame] * needed);
    }
  }
  ducks = envelope(ducks, take.frames_in(kAnticipation));

  parallel_for(count(ducks), [&](int frame) {
    Stance& stance = take.frames[frame];
    shift_body(body, stance, -ducks[frame] * Vec3::UnitY());
    for (int leg = 0; leg < count(feet); ++leg) {
      // A foot in the air comes down with the hips, as far as the ground lets it.
      const Vec3 goal = goals[leg][frame] - (1 - feet[leg].work.near[frame]) * ducks[frame] * Vec3::UnitY();
      reach(body, feet[leg].limb, eased(body, feet[leg].limb, stance, goal), stance);
    }
  });
}

}  // namespace pegbar::motion
