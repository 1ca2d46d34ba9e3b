#include "builders/flat/find_parts/anatomy.hpp"
#include "builders/flat/find_parts/ribbon.hpp"
#include "core/lists.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

/// Which way the limb runs into the body, past the bend that its middle line takes there.
Vec2 inward_of(const Member& limb) {
  const int skip = std::min(count(limb.way) / 4, cvRound(limb.way.front().radius / 2));
  const int span = std::min(count(limb.way) * 2 / 3, skip + 12 + cvRound(2 * limb.way.front().radius));
  return (limb.way[skip].at - limb.way[span].at).normalized();
}

/// Adds balls, which lead away from its joint, at that end.
void lengthen(Member& limb, const Way& inward) {
  limb.way.insert(limb.way.begin(), inward.rbegin(), inward.rend());
  limb.inner += count(inward);
}

/// A blunt end's middle line runs into a corner, so it is cut short and carried straight on.
void square_off(const Tracing& tracing, Way& way) {
  const Vec2 tip = way.back().at;
  const auto last = std::find_if(way.begin() + count(way) / 4, way.end(),
                                 [&](const Ball& ball) { return (ball.at - tip).norm() < 1.55F * ball.radius; });
  if (last == way.end() || last - way.begin() < 3) return;
  way.erase(last + 1, way.end());
  const Vec2 heading = (way.back().at - way[std::max(0, count(way) - 8 - cvRound(way.back().radius))].at).normalized();
  for (int left = cvRound(1.5F * way.back().radius); left > 0 && tracing.depth_at(way.back().at + heading) > 0; --left)
    way.push_back({way.back().at + heading, tracing.depth_at(way.back().at + heading)});
}

class Follower {
 public:
  Follower(const Tracing& tracing, Anatomy& anatomy) : tracing_(tracing), anatomy_(anatomy) {}

  void follow() const {
    std::vector<Way> ribbons = mapped(anatomy_.limbs, [&](Member& limb) { return best_ribbon(limb); });
    level_legs(ribbons);
    for (std::size_t k = 0; k < ribbons.size(); ++k) {
      lengthen(anatomy_.limbs[k], ribbons[k]);
      seat(anatomy_.limbs[k]);
    }
  }

 private:
  /// The opening of a coat may carry one leg on, but two legs go under their hem together.
  void level_legs(std::vector<Way>& ribbons) const {
    if (!anatomy_.upright) return;
    float hem = 0;
    for (std::size_t k = 0; k < ribbons.size(); ++k) {
      const Member& limb = anatomy_.limbs[k];
      if (limb.kind == Kind::kLeg) hem = std::max(hem, (ribbons[k].empty() ? limb.joint() : ribbons[k].back().at).y());
    }
    for (std::size_t k = 0; k < ribbons.size(); ++k) {
      if (anatomy_.limbs[k].kind != Kind::kLeg) continue;
      std::erase_if(ribbons[k], [&](const Ball& ball) { return ball.at.y() < hem - ball.radius; });
    }
  }

  void seat(Member& limb) const {
    if (limb.kind == Kind::kLeg) {
      sink_leg(limb);
    } else if (limb.kind == Kind::kArm && hangs(limb)) {
      raise_to_shoulder(limb);
    } else {
      sink(limb, inward_of(limb), girth_of(limb.way, 0, 0.3F));
    }
  }

  [[nodiscard]] bool hangs(const Member& arm) const {
    return anatomy_.is_person() && anatomy_.count_of(Kind::kArm) <= 2 && inward_of(arm).y() < -0.6F;
  }

  /// The middle line of a hand that lies on a cape or a skirt runs off into that, so the arm is also followed from
  /// farther out. If that goes better, the limb is cut back to there.
  [[nodiscard]] Way best_ribbon(Member& limb) const {
    const Ribbon whole = ribbon_of(limb);
    if (limb.kind != Kind::kArm || !anatomy_.is_person() || length_of(limb.way) > 8 * girth_of(limb.way))
      return whole.way;
    Member hand = limb;
    const int skipped = count(limb.way) * 2 / 5;
    hand.way.erase(hand.way.begin(), hand.way.begin() + skipped);
    const Ribbon outer = ribbon_of(hand);
    if (outer.evidence < whole.evidence + static_cast<float>(skipped) / 2 + 8) return whole.way;
    hand.own = Mask::zeros(limb.own.size());
    for (const Ball& ball : hand.way) image::stamp(hand.own, {ball.at, 2 * ball.radius + 4});
    hand.own &= limb.own;
    limb = hand;
    return outer.way;
  }

  /// Whether an arm's joint has come as near the middle as a shoulder does, from the front.
  [[nodiscard]] bool is_past_shoulder(const Vec2& point) const {
    const Vec2 from_neck = point - anatomy_.neck();
    const float chest = anatomy_.chest.radius;
    return anatomy_.is_person() && anatomy_.face_on() && std::abs(from_neck.x()) < 0.65F * chest &&
           from_neck.y() < 1.4F * chest;
  }

  /// From where it leaves the trunk, on over the body.
  [[nodiscard]] Ribbon ribbon_of(const Member& limb) const {
    const float radius = girth_of(limb.way, 0, 0.3F);
    if ((limb.kind != Kind::kArm && limb.kind != Kind::kLeg) || limb.own.empty() || radius < kThinnestRibbon / 2)
      return {};
    const Vec2 inward = inward_of(limb);
    std::vector<RibbonStart> starts;
    for (const float turn : {-0.3F, 0.0F, 0.3F}) {
      for (const float swell : {0.8F, 1.0F}) {
        starts.push_back({{limb.joint(), std::max(kThinnestRibbon, swell * radius)}, angle_of(inward) + turn});
      }
    }
    const bool leg = limb.kind == Kind::kLeg;
    const float leg_top = anatomy_.is_person() ? anatomy_.highest_hips(tracing_.ground()) : anatomy_.chest.at.y();
    // Along the outline a stripe on the trunk looks like more leg, and a stocky trunk is longer.
    const float stocky_top = std::clamp(anatomy_.neck().y() + 2.8F * anatomy_.chest.radius, leg_top,
                                        std::max(leg_top, std::lerp(anatomy_.neck().y(), tracing_.ground(), 0.55F)));
    const auto allows = [&](const Ball& ball, const Vec2& heading) {
      const bool on_outline = anatomy_.is_person() && tracing_.depth_at(ball.at) < ball.radius + 3;
      if (leg) return heading.y() < -0.5F && ball.at.y() > (on_outline ? stocky_top : leg_top);
      if (!anatomy_.is_person())
        return heading.dot(inward) > 0.7F && tracing_.depth_at(ball.at) < 0.7F * anatomy_.chest.radius;
      if (image::nearest(anatomy_.head->own, ball.at) != 0) return false;
      const Vec2 to_neck = anatomy_.neck() + Vec2(0, ball.radius) - ball.at;
      const bool too_high = heading.y() < 0 && ball.at.y() < anatomy_.shoulder_height(ball.radius);
      return heading.dot(to_neck.normalized()) > 0.3F && !too_high && !is_past_shoulder(ball.at);
    };
    const Ribbon ribbon = follow_ribbon(tracing_, starts,
                                        {.thinnest = std::max(kThinnestRibbon, 0.65F * radius),
                                         .thickest = 1.8F * radius + 3,
                                         .longest = kSize / 2,
                                         .allows = allows});
    return ribbon.evidence > radius / 2 + 4 ? ribbon : Ribbon();
  }

  /// Carries the limb on into the body, and keeps it from running out of it.
  void sink(Member& limb, const Vec2& heading, float length) const {
    const float radius = girth_of(limb.way, 0, 0.3F);
    Way sunk;
    Vec2 at = limb.joint();
    for (int step = 0; step < cvRound(length); ++step) {
      at += heading;
      if (tracing_.depth_at(at) < radius) at += 0.7F * image::inward(tracing_.depth, at);
      if (tracing_.depth_at(at) < 0.6F * radius || (limb.kind == Kind::kArm && is_past_shoulder(at))) break;
      sunk.push_back({at, radius});
    }
    lengthen(limb, evened(sunk));
  }

  void raise_to_shoulder(Member& arm) const {
    const float radius = girth_of(arm.way, 0, 0.3F);
    const float aside = anatomy_.toward * std::max(anatomy_.chest.radius - radius / 2, radius);
    const Vec2 shoulder(anatomy_.neck().x() + std::copysign(aside, arm.joint().x() - anatomy_.neck().x()),
                        anatomy_.shoulder_height(radius));
    const Vec2 heading = (inward_of(arm) + (shoulder - arm.joint()).normalized()).normalized();
    if (heading.y() < -0.3F) sink(arm, heading, (shoulder.y() - arm.joint().y()) / heading.y());
  }

  /// A hip lies inside the body, and far inside a skirt or a coat.
  void sink_leg(Member& leg) const {
    float rise = std::max(girth_of(leg.way, 0, 0.3F), 0.25F * anatomy_.chest.radius);
    if (anatomy_.is_person()) {
      const float shortest =
          inward_of(leg).y() < -0.7F ? std::lerp(anatomy_.neck().y(), tracing_.ground(), 0.76F) : tracing_.ground();
      const float least = leg.joint().y() - std::min(shortest, anatomy_.lowest_hips(tracing_.ground()));
      rise = std::min(std::max(rise, least), leg.joint().y() - anatomy_.highest_hips(tracing_.ground()));
    }
    const int before = count(leg.way);
    sink(leg, (inward_of(leg) - Vec2::UnitY()).normalized(), rise);
    leg.hidden = count(leg.way) - before;
  }

  const Tracing& tracing_;
  Anatomy& anatomy_;
};

}  // namespace

void follow_limbs(const Tracing& tracing, Anatomy& anatomy) {
  for (Member& limb : anatomy.limbs) square_off(tracing, limb.way);
  Follower(tracing, anatomy).follow();
}

}  // namespace pegbar::builders::parting
