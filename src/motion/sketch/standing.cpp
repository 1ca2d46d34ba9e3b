#include "motion/sketch/standing.hpp"

#include "core/rotation.hpp"

namespace pegbar::motion::sketch {
namespace {

/// The share of a leg's length within which a foot counts as down.
constexpr float kFootClearance = 0.2F;

}  // namespace

void set_down(const Body& body, Stance& stance, float clearance) {
  shift_body(body, stance, Vec3(0, body.ground + clearance - lowest_point(body, stance), 0));
}

bool is_down(const Body& body, const Limb& leg, const Stance& stance) {
  if (leg.end == kNone) return false;
  const Stance neutral = neutral_stance(body);
  const float ankle = body.ground + neutral.points[leg.end].y();
  return stance.points[leg.end].y() < ankle + kFootClearance * neutral.points[leg.upper].y();
}

void level_foot(const Body& body, const Limb& leg, Stance& stance) {
  const Vec3 up = stance.turns[leg.end] * Vec3::UnitY();
  // A foot that points far down is on tiptoe or trails behind a kneeling leg.
  const float share = smoothstep(0.2F, 0.6F, up.y());
  turn_branch(body, stance, leg.end, Quat::Identity().slerp(share, rotation_between(up, Vec3::UnitY())));
}

}  // namespace pegbar::motion::sketch
