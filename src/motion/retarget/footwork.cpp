#include "motion/retarget/footwork.hpp"

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Lengths here are in heights of the source, and times in seconds.
// No leap stays in the air for twice this.
constexpr float kHalfLeap = 0.5F;
// A capture's errors make its floor seem to rise by up to this within that time.
constexpr float kMostBump = 0.08F;
// Half of gravity, for a person: a walk never drops so fast.
constexpr float kFalling = 2.8F;
// The speed at which a foot that leaves the floor rises.
constexpr float kLeaving = 0.35F;
// At speeds below this, heel and toes are both still.
constexpr float kCalmFoot = 0.03F;
constexpr float kBlur = 0.03F;
// A figure that stays this far above the floor is swimming or climbing, and its height is meant.
constexpr float kAfloat = 0.14F;
constexpr float kTouchingGround = 0.012F;
constexpr float kNear = 0.08F;
// A foot that goes no further than this while it is planted only shakes, and is held still.
constexpr float kShake = 0.02F;
// Capture skeletons' feet are off level by up to this. More than that is a tiptoe.
constexpr float kMostMislevel = radians(20);

/// For each frame, 1 if the floor bears the body, and 0 if it falls freely or its lowest point is leaving or landing.
std::vector<float> borne(const Body& body, const Take& take, const std::vector<float>& lowest) {
  const auto middle = [&](const Stance& stance) {
    float sum = stance.points[body.hips].y() + stance.points[body.chest].y();
    for (const Limb& leg : body.legs) sum += 0.5F * stance.points[leg.lower == kNone ? leg.upper : leg.lower].y();
    return sum / (2 + 0.5F * static_cast<float>(body.legs.size()));
  };
  const std::vector<float> falls = slopes(slopes(smoothed(mapped(take.frames, middle), kBlur * take.rate)));
  const std::vector<float> climbs = slopes(smoothed(lowest, 0.5F * kBlur * take.rate));
  std::vector<float> flying(lowest.size());
  for (int frame = 0; frame < count(flying); ++frame) {
    const bool falling = falls[frame] * square(take.rate) < -kFalling * body.height;
    flying[frame] = falling || std::abs(climbs[frame]) * take.rate > kLeaving * body.height ? 1 : 0;
  }
  flying = envelope(flying, take.frames_in(kBlur));
  return mapped(flying, [](float in_air) { return 1 - in_air; });
}

/// The frames in which it stands with its ankle at the lowest.
std::vector<int> flat_frames(const Limb& leg, const Take& take, const std::vector<float>& ankles,
                             const std::vector<float>& planted) {
  std::vector<int> frames;
  for (int frame = 0; frame < count(ankles); ++frame) {
    if (planted[frame] > 0.5F && shin_rise(leg, take.frames[frame]) > 0.8F) frames.push_back(frame);
  }
  std::ranges::stable_sort(frames, {}, [&](int frame) { return ankles[frame]; });
  frames.resize((frames.size() + 2) / 3);
  return frames;
}

Quat mislevel(const Limb& limb, const Take& take, const std::vector<int>& flat) {
  Vec3 up = Vec3::Zero();
  for (const int frame : flat) up += take.frames[frame].turns[limb.end].conjugate() * Vec3::UnitY();
  const Vec3 tilt = rotation_vector(rotation_between(Vec3::UnitY(), up));
  return rotation_by(std::min(tilt.norm(), kMostMislevel) * tilt.normalized());
}

void find_pivots(const Body& source, const Limb& limb, const Take& take, Footwork& work) {
  const auto unrest = [&](float pivot) {
    std::vector<float> steps(take.frames.size());
    for (int frame = 1; frame < count(steps); ++frame)
      steps[frame] = step_of(source, limb, take, frame, pivot).squaredNorm();
    return envelope(steps, take.frames_in(kBlur));
  };
  const std::vector<float> heel = unrest(0);
  const std::vector<float> toes = unrest(1);
  const float calm = square(kCalmFoot * source.height / take.rate);
  for (int frame = 0; frame < count(heel); ++frame) {
    work.pivot.push_back(smoothstep(0.1F, 0.9F, (heel[frame] + 0.3F * calm) / (heel[frame] + toes[frame] + calm)));
  }
}

void find_slides(const Body& source, const Limb& limb, const Take& take, float scale, Footwork& work) {
  work.slide.assign(take.frames.size(), Vec3::Zero());
  int landed = 1;
  Vec3 gone = Vec3::Zero();
  float furthest = 0;
  for (int frame = 1; frame < count(take.frames); ++frame) {
    work.slide[frame] = step_of(source, limb, take, frame, work.pivot[frame]);
    gone += work.planted[frame] * work.slide[frame];
    furthest = std::max(furthest, gone.norm());
    if (work.planted[frame] > 0 && frame + 1 < count(take.frames)) continue;
    const float meant = smoothstep(kShake, 3 * kShake, furthest / source.height);
    for (; landed <= frame; ++landed) work.slide[landed] *= scale * meant;
    gone.setZero();
    furthest = 0;
  }
}

}  // namespace

std::vector<float> floor_under(const Body& body, const Take& take) {
  const float level = floor_level(body, take);
  const std::vector<float> lowest =
      mapped(take.frames, [&](const Stance& stance) { return lowest_point(body, stance); });
  const std::vector<float> depths = envelope(mapped(lowest, std::negate()), take.frames_in(kHalfLeap));
  if (-std::ranges::min(depths) - level > kAfloat * body.height) return std::vector(lowest.size(), level);
  std::vector<float> floor = bridged(lowest, borne(body, take, lowest), level);
  for (int frame = 0; frame < count(floor); ++frame) {
    floor[frame] =
        std::clamp(std::min(floor[frame], lowest[frame]), -depths[frame], kMostBump * body.height - depths[frame]);
  }
  return smoothed(floor, kBlur * take.rate);
}

float shin_rise(const Limb& leg, const Stance& stance) {
  return (stance.points[leg.lower == kNone ? leg.upper : leg.lower] - stance.points[leg.end]).normalized().y();
}

Vec3 step_of(const Body& body, const Limb& limb, const Take& take, int frame, float pivot) {
  const auto point = [&](const Stance& stance) -> Vec3 {
    return (1 - pivot) * end_point(body, limb, stance) + pivot * far_point(body, limb, stance);
  };
  return on_ground(point(take.frames[frame]) - point(take.frames[frame - 1]));
}

Footwork read_footwork(const Body& source, const Limb& limb, const Take& take, const std::vector<float>& floor,
                       float scale) {
  Footwork work;
  work.planted = stillness(source, limb, take, floor);
  const std::vector<int> joints = extremity(source, limb);
  std::vector<float> ankles;
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const float sole = lowest_point(source, take.frames[frame], joints) - floor[frame];
    const float planted = work.planted[frame] * smoothstep(kNear, 0.5F * kNear, sole / source.height);
    work.touching.push_back(
        std::max(planted, smoothstep(2 * kTouchingGround, 0.5F * kTouchingGround, sole / source.height)));
    work.near.push_back(std::max(planted, smoothstep(kNear, kTouchingGround, sole / source.height)));
    ankles.push_back(end_point(source, limb, take.frames[frame]).y() - floor[frame] - planted * sole);
  }

  const bool is_leg = source.bones[limb.upper].role == Role::kThigh;
  if (is_leg && limb.end != kNone && source.bones[limb.end].hull.empty())
    work.level = mislevel(limb, take, flat_frames(limb, take, ankles, work.planted));

  Stance standing = neutral_stance(source);
  if (limb.end != kNone) turn_branch(source, standing, limb.end, work.level.conjugate());
  const float flat_ankle = end_point(source, limb, standing).y() - lowest_point(source, standing, joints);
  work.rise = mapped(ankles, [&](float ankle) { return scale * std::max(ankle - flat_ankle, 0.0F); });
  work.length = std::abs((far_point(source, limb, standing) - end_point(source, limb, standing)).z()) / source.height;
  find_pivots(source, limb, take, work);
  find_slides(source, limb, take, scale, work);
  return work;
}

}  // namespace pegbar::motion
