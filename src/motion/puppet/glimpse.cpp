#include "motion/puppet/glimpse.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"
#include "motion/contacts.hpp"

namespace pegbar::motion {
namespace {

// From the front, a leg that is shortened by less than about this share stays straight, or a walk would be bandy.
constexpr double kHiddenBend = 0.3;

/// Sets the turns of a puppet's pieces, frame after frame. Those that it leaves alone ride on their parents.
class Mimic {
 public:
  explicit Mimic(const Puppet& puppet) : puppet_(puppet), cast_(cast_of(puppet)), turns_(puppet.pieces.size()) {}

  /// The puppet's size over the performer's, by the legs if both have them.
  [[nodiscard]] double scale_for(const Glimpse& glimpse) const {
    for (int place = kCastLimbs - 1; place >= 0; --place) {
      const std::optional<CastLimb>& limb = cast_.limbs[place];
      const std::optional<Glimpse::Member>& member = glimpse.limbs[place];
      if (limb && member && member->length > 0)
        return (upper_of(*limb).norm() + lower_of(*limb).norm()) / member->length;
    }
    throw InputError(
        "it and the puppet have no arm or leg in common; name the puppet's parts like thigh.L and forearm.R");
  }

  Lead::Frame frame_for(const Glimpse& glimpse, double scale) {
    Lead::Frame frame{drawn_pose(puppet_), scale * glimpse.clearance, std::vector<Grip>(turns_.size()),
                      std::vector<double>(turns_.size())};
    frame.pose.place.x() += scale * glimpse.x;
    set_.assign(turns_.size(), false);
    set(0, glimpse.hips);
    set(cast_.hips, glimpse.hips);
    set(cast_.chest,
        cast_.chest == cast_.hips ? glimpse.hips + short_way(glimpse.chest - glimpse.hips) / 2 : glimpse.chest);
    if (cast_.head != kNone) set(cast_.head, glimpse.head);
    for (int place = 0; place < kCastLimbs; ++place) {
      const std::optional<CastLimb>& limb = cast_.limbs[place];
      const std::optional<Glimpse::Member>& member = glimpse.limbs[place];
      if (!limb || !member) continue;
      place < kLeftLeg ? point_arm(*limb, *member) : place_leg(*limb, *member);
      frame.grips[limb->last()] = member->grip;
      frame.heights[limb->last()] = scale * member->height;
    }
    for (int piece = 0; piece < count(turns_); ++piece) {
      const int parent = puppet_.pieces[piece].parent;
      if (!set_[piece]) turns_[piece] = turns_[parent];
    }
    frame.pose.turns = turns_;
    started_ = true;
    return frame;
  }

 private:
  [[nodiscard]] Point2 upper_of(const CastLimb& limb) const {
    return (limb.lower == kNone ? limb.end.drawn : puppet_.pieces[limb.lower].pin) - puppet_.pieces[limb.upper].pin;
  }
  [[nodiscard]] Point2 lower_of(const CastLimb& limb) const {
    return limb.end.drawn - puppet_.pieces[limb.upper].pin - upper_of(limb);
  }

  /// The winding goes on from the frame before.
  void set(int piece, double turn, double trust = 1) {
    turns_[piece] += (started_ ? trust : 1) * short_way(turn - turns_[piece]);
    set_[piece] = true;
  }

  /// A bone that points at the camera has no angle to speak of, and the piece keeps the one that it had.
  void point(int piece, const Point2& drawn, const Point2& seen, double length) {
    set(piece, angle_from(drawn, seen), smoothstep(0.1F, 0.5F, static_cast<float>(seen.norm() / length)));
  }

  void point_arm(const CastLimb& limb, const Glimpse::Member& arm) {
    if (limb.lower == kNone) return point(limb.upper, upper_of(limb), arm.end - arm.top, arm.length);
    point(limb.upper, upper_of(limb), arm.middle - arm.top, arm.length / 2);
    point(limb.lower, lower_of(limb), arm.end - arm.middle, arm.length / 2);
  }

  /// The knee bends its own way, until the leg is as much shortened as it looks.
  void place_leg(const CastLimb& limb, const Glimpse::Member& leg) {
    const Point2 way = leg.end - leg.top;
    if (limb.extremity != kNone) set(limb.extremity, leg.turn);
    if (limb.lower == kNone) return point(limb.upper, upper_of(limb), way, leg.length);
    const double thigh = upper_of(limb).norm();
    const double shin = lower_of(limb).norm();
    const double shortening = std::max(1 - way.norm() / leg.length, 1e-9);
    const double hidden = kHiddenBend * std::abs(std::cos(puppet_.yaw * kDegree));
    const double span = std::max((thigh + shin) * (1 - shortening * shortening / (shortening + hidden)), 1e-9);
    const auto corner = [&](double beside, double opposite) {
      const double cosine = (beside * beside + span * span - opposite * opposite) / std::max(2 * beside * span, 1e-12);
      return puppet_.pieces[limb.lower].lean * std::acos(std::clamp(cosine, -1.0, 1.0));
    };
    set(limb.upper, angle_from(upper_of(limb), way) - corner(thigh, shin));
    set(limb.lower, angle_from(lower_of(limb), way) + corner(shin, thigh));
  }

  const Puppet& puppet_;
  Cast cast_;
  std::vector<double> turns_;
  std::vector<bool> set_;
  bool started_ = false;
};

}  // namespace

Lead lead_of(const std::vector<Glimpse>& glimpses, double rate, const Puppet& puppet) {
  Mimic mimic(puppet);
  const double scale = mimic.scale_for(glimpses.front());
  return {rate, mapped(glimpses, [&](const Glimpse& glimpse) { return mimic.frame_for(glimpse, scale); })};
}

Lead lead_of(const Body& body, const Take& take, const Puppet& puppet, float yaw) {
  const Vec3 right(std::cos(radians(yaw)), 0, -std::sin(radians(yaw)));
  const auto seen = [&](const Vec3& point) { return Point2(right.dot(point), point.y()); };
  const auto lean = [&](const Stance& stance, int joint) {
    const Vec3 up = stance.turns[joint == kNone ? body.hips : joint] * Vec3::UnitY();
    // A bow toward the camera would magnify the least lean to the side.
    return angle_from(Point2::UnitY(), seen(up) + Point2(0, std::abs(up.dot(right.cross(Vec3::UnitY())))));
  };
  const float ground = floor_level(body, take);
  std::vector<Glimpse> glimpses = mapped(take.frames, [&](const Stance& stance) {
    return Glimpse{seen(stance.points[body.hips] - take.frames[0].points[body.hips]).x(),
                   std::max(lowest_point(body, stance) - ground, 0.0F),
                   lean(stance, body.hips),
                   lean(stance, body.chest),
                   lean(stance, body.head == kNone ? body.chest : body.head),
                   {}};
  });
  for (int place = 0; place < kCastLimbs; ++place) {
    const std::vector<Limb>& limbs = place < kLeftLeg ? body.arms : body.legs;
    const auto limb = std::ranges::find(limbs, place % 2 == 0 ? Side::kLeft : Side::kRight, &Limb::side);
    if (limb == limbs.end()) continue;
    const std::vector<float> firmness = footing(body, *limb, take, ground);
    for (int frame = 0; frame < count(glimpses); ++frame) {
      const Stance& stance = take.frames[frame];
      const Vec3 top = stance.points[limb->upper];
      const Vec3 end = end_point(body, *limb, stance);
      const Vec3 middle = limb->lower == kNone ? Vec3((top + end) / 2) : stance.points[limb->lower];
      const bool grips = frame > 0 && std::min(firmness[frame], firmness[frame - 1]) > 0.5F;
      glimpses[frame].limbs[place] = {seen(top),
                                      seen(middle),
                                      seen(end),
                                      (middle - top).norm() + (end - middle).norm(),
                                      lean(stance, extremity(body, *limb).front()),
                                      0,
                                      grips ? Grip::kSole : Grip::kNone};
      // A bare skeleton's soles are a guess, and its grips are not.
      glimpses[frame].clearance *= 1 - firmness[frame];
    }
  }
  return lead_of(glimpses, take.rate, puppet);
}

}  // namespace pegbar::motion
