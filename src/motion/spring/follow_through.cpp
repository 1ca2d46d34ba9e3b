#include "motion/spring/follow_through.hpp"

#include "core/rotation.hpp"
#include "motion/contacts.hpp"
#include "motion/spring/bone_springs.hpp"
#include "motion/spring/dodge.hpp"
#include "motion/spring/drape.hpp"

namespace pegbar::motion {
namespace {

/// How a whole chain behaves, however many bones it has.
struct Temper {
  double hertz = 0;    ///< When it is kUsualLength long.
  double damping = 0;  ///< As a share of critical damping.
  float lag = 0;       ///< 1 leaves its end behind in a sudden move; more exaggerates.
  float sag = 0;       ///< The share of a tilt that gravity takes back.
  float trail = 0;     ///< Radians by which the air bends it at a walk.
  float most = 0;      ///< Radians by which it can swing.
};

Temper temper_of(Role role) {
  if (role == Role::kCloth) return {1.6, 0.6, 0.9F, 0.7F, 0.16F, radians(100)};
  if (role == Role::kTail) return {2.0, 0.45, 1.4F, 0.25F, 0.04F, radians(80)};
  if (role == Role::kEar) return {2.4, 0.4, 1.8F, 0.25F, 0.06F, radians(70)};
  return {2.0, 0.45, 1.3F, 0.35F, 0.06F, radians(70)};
}

// In heights.
constexpr float kUsualLength = 0.3F;
constexpr float kShortest = 0.01F;
constexpr float kWalkingSpeed = 1.3F;    // Leg lengths a second.
constexpr float kClothSway = 0.5F;       // Cloth swings less in its own plane than out of it.
constexpr float kFlop = 0.5F;            // An upright ear carries its weight behind it, or a landing would not bend it.
constexpr double kClearSeconds = 0.085;  // How long before a clash a chain starts to give way.

/// Measured round its curls.
float length_along(const Body& body, const Link& first) {
  float length = 0;
  for (int joint = first.joint; joint != kNone; joint = body.bones[joint].next) length += body.bones[joint].span.norm();
  return std::max(length, first.arm.norm());
}

/// A stub, such as an elf's ear, hardly bends. From 0 to 1.
float suppleness(const Body& body, const Link& first) {
  float squares = 0;
  for (const Vec3& point : first.points) squares += point.cross(first.arm.normalized()).squaredNorm();
  const float girth = std::sqrt(squares / static_cast<float>(std::max(count(first.points), 1)));
  const float length = first.arm.norm();
  const float long_enough =
      body.bones[first.joint].role == Role::kEar ? smoothstep(0, kUsualLength, length / body.height) : 1;
  return std::lerp(0.3F, 1.0F, long_enough * smoothstep(0.65F, 0.3F, girth / length));
}

class Swinger {
 public:
  Swinger(const Body& body, const Link& first, float amount, Vec3 treadmill)
      : body_(body),
        temper_(temper_of(body.bones[first.joint].role)),
        length_(length_along(body, first)),
        outward_(outer_side(body, first)),
        amount_(amount * (outward_ ? 1 : suppleness(body, first))),
        treadmill_(std::move(treadmill)) {}

  [[nodiscard]] const std::optional<Vec3>& outward() const { return outward_; }

  /// For each frame, the rotation vector in its own axes by which the link's spring turns it.
  [[nodiscard]] Curves swings(const Link& link, const Take& take) const {
    const double quickness = std::clamp(std::sqrt(kUsualLength * body_.height / length_), 0.6F, 2.0F);
    const Spring spring{2 * std::numbers::pi * temper_.hertz * quickness, temper_.damping};
    Curves turns = respond(spring, settled_turns(link, spring, take), beat_of(take));
    const float most = temper_.most * std::sqrt(share_of(link) / 2) * std::min(amount_, 1.5F);
    for (int frame = 0; frame < count(take.frames); ++frame) {
      Vec3 turn = amount_ * vector_at(turns, frame);
      if (outward_) turn -= (1 - kClothSway * share_of(link)) * turn.dot(*outward_) * *outward_;
      set_vector(turns, frame, softly_bounded(turn, most));
    }
    return turns;
  }

 private:
  [[nodiscard]] float share_of(const Link& link) const { return std::min(link.length / length_, 1.0F); }

  /// Where the link would settle under each frame's inertia, wind and gravity.
  [[nodiscard]] Curves settled_turns(const Link& link, const Spring& spring, const Take& take) const {
    const Curves end = path_of(take, link.joint, link.arm);
    const Curves accelerations = acceleration_of(end, beat_of(take));
    const Curves velocities = velocity_of(end, beat_of(take));
    const float lever = (link.arm.norm() + length_) / 2;
    const float share = std::sqrt(share_of(link));
    const float inertia = share * temper_.lag / lever / square(static_cast<float>(spring.frequency));
    const float drag = share * temper_.trail / (kWalkingSpeed * stride_scale(body_));
    // Each link takes back a part of what those above it left.
    const float sag = 1 - std::pow(1 - temper_.sag, share_of(link));
    const Vec3 drawn_up = body_.rest.turns[link.joint].conjugate() * Vec3::UnitY();
    const Vec3 along = link.arm.normalized();
    const Vec3 weight = (along - kFlop * smoothstep(0.5F, 0.9F, along.y()) * Vec3::UnitZ()).normalized();
    Curves turns(count(take.frames), 3);
    for (int frame = 0; frame < count(take.frames); ++frame) {
      const Vec3 push = -inertia * vector_at(accelerations, frame) -
                        drag * (vector_at(velocities, frame) + treadmill_) - sag * Vec3::UnitY();
      const Vec3 own = take.frames[frame].turns[link.joint].conjugate() * push + sag * drawn_up;
      set_vector(turns, frame, weight.cross(own));
    }
    return turns;
  }

  const Body& body_;
  Temper temper_;
  float length_;
  std::optional<Vec3> outward_;
  float amount_;
  Vec3 treadmill_;  ///< A run in place meets the same wind as one that travels.
};

void turn_link(const Body& body, const Link& link, const Curves& turns, Take& take) {
  for (int frame = 0; frame < count(take.frames); ++frame) {
    Stance& stance = take.frames[frame];
    const Vec3 turn = vector_at(turns, frame);
    if (!turn.isZero()) turn_branch(body, stance, link.joint, rotation_by(stance.turns[link.joint] * turn));
  }
}

void keep_clear(const Body& body, const Surroundings& around, const Link& link, const std::optional<Vec3>& outward,
                Take& take) {
  const auto give_way = [&](const Curves& turns) {
    turn_link(body, link, enveloped(turns, beat_of(take), kClearSeconds), take);
  };
  const bool drapes = outward && !link.points.empty() && outward->cross(link.arm.normalized()).norm() > 0.3F;
  if (drapes) give_way(lifts_for_cloth(body, around, link, *outward, take));
  // A swinging arm would flick long hair aside at every step, which shows more than passing through it.
  Surroundings left = around;
  std::erase_if(left.solids, [&](const Solid& solid) { return drapes || arm_of(body, solid.joint()) != nullptr; });
  give_way(dodges(body, left, link, take));
}

}  // namespace

void follow_through(const Body& body, const std::vector<Flesh>& flesh, const std::vector<LooseChain>& chains,
                    float amount, Take& take) {
  const Surroundings around = surroundings_of(body, flesh, chains, take);
  const Vec3 treadmill = treadmill_speed(body, take, body.ground);
  const Stance drawn = take.frames.front();
  for (const LooseChain& chain : chains) {
    const Link first = link_of(body, flesh, chain, drawn, chain.joints.front());
    if (first.arm.norm() < kShortest * body.height) continue;
    const Swinger swinger(body, first, amount, treadmill);
    // A link is done for the whole take before the next, which it drives. That gives overlap, and lets it see a clash
    // coming and ease out of the way.
    for (const int joint : chain.swinging) {
      const Link link = link_of(body, flesh, chain, drawn, joint);
      if (link.arm.norm() < kShortest * body.height) continue;
      turn_link(body, link, swinger.swings(link, take), take);
      keep_clear(body, around, link, swinger.outward(), take);
    }
  }
}

}  // namespace pegbar::motion
