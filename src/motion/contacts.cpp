#include "motion/contacts.hpp"

#include <limits>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Lengths here are in heights of the body, and times in seconds.
// Capture floors are uneven, so speed is the finer test of a planted foot and height the coarser.
constexpr float kLow = 0.045F;
constexpr float kHigh = 0.08F;
// A foot that hovers this much higher is held still too, though not put down.
constexpr float kHover = 0.025F;
constexpr float kStill = 0.28F;
constexpr float kMoving = 0.5F;
// A foot that is this near the floor is on it, at whatever speed.
constexpr float kTouching = 0.012F;
// Hides the jitter of capture without blurring a footfall.
constexpr float kJitter = 0.012F;
// Keyed feet follow a treadmill only to within this share of its speed.
constexpr float kTreadSlip = 0.3F;
// A slower treadmill is a foot that shuffles.
constexpr float kSlowestTreadmill = 0.1F;
// A floor further than this from the body's own ground is not a floor: the feet are treading water.
constexpr float kFarFloor = 0.2F;

/// How a limb's end moves on each frame.
struct Tread {
  std::vector<float> heights;     ///< Of its lowest point above the floor.
  std::vector<Vec3> heel_speeds;  ///< Of its end joint.
  std::vector<Vec3> toe_speeds;
};

Tread tread_of(const Body& body, const Limb& limb, const Take& take, float ground) {
  const std::vector<int> joints = extremity(body, limb);
  const auto speeds = [&](const auto& point) {
    const auto scaled = [&](const Stance& stance) -> Vec3 {
      return point(body, limb, stance) * take.rate / body.height;
    };
    return slopes(smoothed(mapped(take.frames, scaled), kJitter * take.rate));
  };
  const auto height = [&](const Stance& stance) { return (lowest_point(body, stance, joints) - ground) / body.height; };
  return {mapped(take.frames, height), speeds(end_point), speeds(far_point)};
}

std::vector<float> firmness_of(const Tread& tread, const Vec3& belt) {
  std::vector<float> firmness(tread.heights.size());
  for (int frame = 0; frame < count(firmness); ++frame) {
    const float speed = std::min((tread.heel_speeds[frame] + belt).norm(), (tread.toe_speeds[frame] + belt).norm());
    firmness[frame] =
        smoothstep(kHigh, kLow, tread.heights[frame]) * smoothstep(kMoving, kStill, speed - kTreadSlip * belt.norm());
  }
  return firmness;
}

}  // namespace

std::vector<int> extremity(const Body& body, const Limb& limb) {
  const int last_bone = limb.lower == kNone ? limb.upper : limb.lower;
  const bool bare_tip = limb.end == kNone || (body.bones[limb.end].hull.empty() && !body.bones[last_bone].hull.empty());
  const int top = bare_tip ? last_bone : limb.end;
  std::vector<int> joints;
  for (const int joint : body.order) {
    if (descends(body, joint, top) && !is_loose(body.bones[joint].role)) joints.push_back(joint);
  }
  return joints;
}

Vec3 end_point(const Body& body, const Limb& limb, const Stance& stance) {
  if (limb.end != kNone) return stance.points[limb.end];
  const int last_bone = limb.lower == kNone ? limb.upper : limb.lower;
  return stance.points[last_bone] + stance.turns[last_bone] * body.bones[last_bone].span;
}

Vec3 far_point(const Body& body, const Limb& limb, const Stance& stance) {
  if (limb.toe != kNone) return stance.points[limb.toe];
  if (limb.end == kNone) return end_point(body, limb, stance);
  return stance.points[limb.end] + stance.turns[limb.end] * body.bones[limb.end].span;
}

float lowest_point(const Body& body, const Stance& stance, const std::vector<int>& joints) {
  const bool fleshed = std::ranges::any_of(joints, [&](int joint) { return !body.bones[joint].hull.empty(); });
  float lowest = std::numeric_limits<float>::max();
  for (const int joint : joints) {
    if (!fleshed || !body.bones[joint].hull.empty()) lowest = std::min(lowest, lowest_point(body, stance, joint));
  }
  return lowest;
}

float floor_level(const Body& body, const Take& take) {
  const auto feet = mapped(body.legs, [&](const Limb& leg) { return extremity(body, leg); });
  if (feet.empty()) return body.ground;
  std::vector<float> soles;
  std::vector<float> standing;
  for (const Stance& stance : take.frames) {
    float sole = std::numeric_limits<float>::max();
    for (const std::vector<int>& foot : feet) sole = std::min(sole, lowest_point(body, stance, foot));
    soles.push_back(sole);
    if (rotation_between(stance.turns[body.hips] * Vec3::UnitY(), Vec3::UnitY()).w() > 0.92F) standing.push_back(sole);
  }
  // A run is in the air for most of its frames. A figure that stands shows its floor wherever that is.
  const float level = quantile(soles, 0.12F);
  const bool stands = 2 * standing.size() > soles.size();
  return stands || level < body.ground + kFarFloor * body.height ? level : body.ground;
}

Vec3 treadmill_speed(const Body& body, const Take& take, float ground) {
  std::array<std::vector<float>, 2> components;
  for (const Limb& leg : body.legs) {
    const Tread tread = tread_of(body, leg, take, ground);
    for (int frame = 0; frame < count(take.frames); ++frame) {
      if (tread.heights[frame] > kTouching) continue;
      components[0].push_back(-tread.toe_speeds[frame].x());
      components[1].push_back(-tread.toe_speeds[frame].z());
    }
  }
  const Vec3 speed(median(components[0]), 0, median(components[1]));
  const Vec3 travel = (take.frames.back().points[body.hips] - take.frames.front().points[body.hips]) / body.height;
  const float seconds = static_cast<float>(take.frames.size()) / take.rate;
  // A figure that glides along on its feet is skating, not treading.
  const bool in_place = std::hypot(travel.x(), travel.z()) < 0.5F * speed.norm() * seconds;
  return speed.norm() > kSlowestTreadmill && in_place ? Vec3(speed * body.height) : Vec3::Zero();
}

std::vector<float> footing(const Body& body, const Limb& limb, const Take& take, float ground) {
  return firmness_of(tread_of(body, limb, take, ground), treadmill_speed(body, take, ground) / body.height);
}

std::vector<float> stillness(const Body& body, const Limb& limb, const Take& take, const std::vector<float>& floor) {
  Tread tread = tread_of(body, limb, take, kHover * body.height);
  for (int frame = 0; frame < count(floor); ++frame) tread.heights[frame] -= floor[frame] / body.height;
  return firmness_of(tread, Vec3::Zero());
}

void reach(const Body& body, const Limb& limb, const Vec3& goal, Stance& stance) {
  const Vec3 top = stance.points[limb.upper];
  const Quat end_turn = limb.end == kNone ? Quat::Identity() : stance.turns[limb.end];
  if (limb.lower != kNone) {
    const Vec3 first = stance.points[limb.lower] - top;
    const Vec3 second = end_point(body, limb, stance) - stance.points[limb.lower];
    const float lengths = 2 * first.norm() * second.norm();
    const float cosine = ((goal - top).squaredNorm() - first.squaredNorm() - second.squaredNorm()) / lengths;
    // A limb that is all but straight shows no plane, and flexes as its kind does.
    const Vec3 hinge = stance.turns[limb.upper] * limb.hinge;
    const Vec3 bend = rotation_vector(rotation_between(first, second));
    const Vec3 leaning = bend + radians(30) * smoothstep(radians(25), radians(5), bend.norm()) * hinge;
    const Vec3 axis = (leaning - leaning.dot(first.normalized()) * first.normalized()).normalized();
    const Vec3 wanted = rotation_by(std::acos(std::clamp(cosine, -1.0F, 1.0F)) * axis) * first;
    if (lengths > 0) turn_branch(body, stance, limb.lower, rotation_between(second, wanted));
  }
  turn_branch(body, stance, limb.upper, rotation_between(end_point(body, limb, stance) - top, goal - top));
  if (limb.end != kNone) set_turn(body, stance, limb.end, end_turn);
}

}  // namespace pegbar::motion
