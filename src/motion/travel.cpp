#include "motion/travel.hpp"

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "motion/contacts.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Motion of the hips that is slower than about this, in seconds, is travel, and what is quicker is sway.
constexpr float kSwaySeconds = 0.2F;
// A figure that goes further than this share of its height is going somewhere.
constexpr float kJourney = 0.25F;

float share_of(const Take& take, int frame) {
  return static_cast<float>(frame) / static_cast<float>(std::max(count(take.frames) - 1, 1));
}

/// Where over the ground the body has got to since the first frame, without its sway. A loop goes at an even speed.
std::vector<Vec3> path_of(const Body& body, const Take& take) {
  const Vec3 start = take.frames.front().points[body.hips];
  const auto gone = [&](const Stance& stance) { return on_ground(stance.points[body.hips] - start); };
  std::vector<Vec3> path = smoothed(mapped(take.frames, gone), kSwaySeconds * take.rate);
  const Vec3 travel = path.back();
  float stray = 0;
  for (int frame = 0; frame < count(path); ++frame)
    stray = std::max(stray, (path[frame] - share_of(take, frame) * travel).norm());
  if (stray < 0.2F * kJourney * body.height) {
    // Then planted feet go back at one speed, which a game can match. A figure that only sways goes nowhere.
    const bool goes = take.loops || travel.norm() > 0.2F * kJourney * body.height;
    for (int frame = 0; frame < count(path); ++frame) path[frame] = (goes ? share_of(take, frame) : 0) * travel;
  }
  return path;
}

}  // namespace

Vec3 travel_of(const Body& body, const Take& take) {
  return on_ground(take.frames.back().points[body.hips] - take.frames.front().points[body.hips]);
}

void add_travel(const Body& body, Take& take, const Vec3& travel) {
  for (int frame = 0; frame < count(take.frames); ++frame)
    shift_body(body, take.frames[frame], share_of(take, frame) * travel);
  take.travel = travel_of(body, take);
}

void turn_take(const Body& body, Take& take, const Quat& yaw) {
  for (Stance& stance : take.frames) {
    turn_branch(body, stance, body.hips, yaw);
    shift_body(body, stance, yaw * stance.points[body.hips] - stance.points[body.hips]);
  }
  take.travel = yaw * take.travel;
}

void move_to_start(const Body& body, Take& take) {
  const Vec3 shift = on_ground(body.rest.points[body.hips] - take.frames.front().points[body.hips]);
  for (Stance& stance : take.frames) shift_body(body, stance, shift);
}

bool step_off_treadmill(const Body& body, Take& take) {
  const Vec3 speed = treadmill_speed(body, take, floor_level(body, take));
  if (speed.isZero()) return false;
  add_travel(body, take, speed * static_cast<float>(count(take.frames) - 1) / take.rate);
  return true;
}

void face_forward(const Body& body, Take& take) {
  // The line of the hips shows the heading even of a swimmer.
  Vec3 left = Vec3::Zero();
  for (const Stance& stance : take.frames) left += on_ground(stance.turns[body.hips] * Vec3::UnitX());
  float heading = std::atan2(-left.z(), left.x());
  // A walk that is a few degrees off forward, backward or sideways is meant to be exactly so.
  const Vec3 travel = travel_of(body, take);
  const float askew = std::remainder(std::atan2(travel.x(), travel.z()) - heading, kPi / 2);
  if (travel.norm() > kJourney * body.height && std::abs(askew) < radians(20)) heading += askew;
  turn_take(body, take, body.facing * rotation_by(-heading * Vec3::UnitY()));
  move_to_start(body, take);
}

void keep_in_place(const Body& body, Take& take) {
  const std::vector<Vec3> path = path_of(body, take);
  for (int frame = 0; frame < count(path); ++frame) shift_body(body, take.frames[frame], -path[frame]);
  take.travel.setZero();
}

void carry_root(const Body& body, Take& take) {
  if (body.root == kNone) return;
  const std::vector<Vec3> path = path_of(body, take);
  for (int frame = 0; frame < count(path); ++frame) {
    Stance& stance = take.frames[frame];
    shift_branch(body, stance, body.root, body.rest.points[body.root] + path[frame] - stance.points[body.root]);
  }
}

}  // namespace pegbar::motion
