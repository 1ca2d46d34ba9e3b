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
// A figure that stays this far above the floor is swimming or flying.
constexpr float kAfloat = 0.14F;
constexpr float kTouching = 0.012F;
constexpr float kNear = 0.1F;
// A foot that goes no further than this while it is planted only shakes, and is held still.
constexpr float kShake = 0.02F;
// Capture skeletons' feet are off level by up to this. More than that is a tiptoe.
constexpr float kMostMislevel = radians(20);

/// The frames in which it stands with its ankle at the lowest.
std::vector<int> flat_frames(const std::vector<float>& ankles, const std::vector<float>& planted) {
  std::vector<int> frames;
  for (int frame = 0; frame < count(ankles); ++frame) {
    if (planted[frame] > 0.5F) frames.push_back(frame);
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
  const auto moves = [&](float pivot) {
    const auto point = [&](const Stance& stance) { return pivot_point(source, limb, stance, pivot); };
    return slopes(smoothed(mapped(take.frames, point), 0.015F * take.rate));
  };
  const std::vector<Vec3> heel = moves(0);
  const std::vector<Vec3> toes = moves(1);
  // Where both are still, either will do.
  const float calm = square(0.02F * source.height / take.rate);
  for (int frame = 0; frame < count(heel); ++frame) {
    const Vec3 spread = toes[frame] - heel[frame];
    work.pivot.push_back(
        std::clamp((0.3F * calm - heel[frame].dot(spread)) / (calm + spread.squaredNorm()), 0.0F, 1.0F));
  }
}

void find_slides(const Body& source, const Limb& limb, const Take& take, float scale, Footwork& work) {
  work.slide.assign(take.frames.size(), Vec3::Zero());
  int landed = 1;
  Vec3 gone = Vec3::Zero();
  float furthest = 0;
  for (int frame = 1; frame < count(take.frames); ++frame) {
    work.slide[frame] = pivot_point(source, limb, take.frames[frame], work.pivot[frame]) -
                        pivot_point(source, limb, take.frames[frame - 1], work.pivot[frame]);
    work.slide[frame].y() = 0;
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
  const auto depth = [&](const Stance& stance) { return -lowest_point(body, stance); };
  std::vector<float> floor = envelope(mapped(take.frames, depth), take.frames_in(kHalfLeap));
  for (float& y : floor) y = std::lerp(-y, level, smoothstep(0.6F * kAfloat, kAfloat, (-y - level) / body.height));
  return floor;
}

Vec3 pivot_point(const Body& body, const Limb& limb, const Stance& stance, float pivot) {
  return (1 - pivot) * end_point(body, limb, stance) + pivot * far_point(body, limb, stance);
}

Footwork read_footwork(const Body& source, const Limb& limb, const Take& take, const std::vector<float>& floor,
                       float scale) {
  Footwork work;
  work.planted = footing(source, limb, take, floor);
  const std::vector<int> joints = extremity(source, limb);
  std::vector<float> ankles;
  for (int frame = 0; frame < count(take.frames); ++frame) {
    const float sole = lowest_point(source, take.frames[frame], joints) - floor[frame];
    const float planted = work.planted[frame];
    work.touching.push_back(std::max(planted, smoothstep(2 * kTouching, 0.5F * kTouching, sole / source.height)));
    work.near.push_back(std::max(planted, smoothstep(kNear, kTouching, sole / source.height)));
    ankles.push_back(end_point(source, limb, take.frames[frame]).y() - floor[frame] - planted * sole);
  }
  const std::vector<int> flat = flat_frames(ankles, work.planted);
  const bool is_leg = source.bones[limb.upper].role == Role::kThigh;
  if (is_leg && limb.end != kNone && source.bones[limb.end].hull.empty()) work.level = mislevel(limb, take, flat);

  Stance standing = neutral_stance(source);
  if (limb.end != kNone) turn_branch(source, standing, limb.end, work.level.conjugate());
  const float flat_ankle = end_point(source, limb, standing).y() - lowest_point(source, standing, joints);
  work.rise = mapped(ankles, [&](float ankle) { return scale * std::max(ankle - flat_ankle, 0.0F); });
  find_pivots(source, limb, take, work);
  find_slides(source, limb, take, scale, work);
  return work;
}

}  // namespace pegbar::motion
