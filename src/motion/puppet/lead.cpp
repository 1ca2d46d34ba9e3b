#include <map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "motion/puppet/glimpse.hpp"

namespace pegbar::motion {
namespace {

constexpr double kLeadRate = 120;       // Has every frame at 24, 30 and 60.
constexpr double kGripSpeed = 0.02;     // Heights a second.
constexpr double kOnGround = 0.03;      // Of the height.
constexpr double kShortestGrip = 0.07;  // Seconds. A limb that only turns back is still for less.

/// A flat character's clip, frame by frame, as the puppet that follows it faces.
struct Performance2d {
  Puppet puppet;
  bool mirrored = false;
  std::vector<std::vector<Affine2>> moves;  ///< By frame, then piece, as are the grips.
  std::vector<std::vector<Grip>> grips = {};

  [[nodiscard]] Point2 facing(const Point2& way) const { return {mirrored ? -way.x() : way.x(), way.y()}; }
  [[nodiscard]] Point2 at(int frame, const PointOn& point) const {
    return facing(moves[frame][point.piece] * point.drawn);
  }
  [[nodiscard]] Point2 pin(int frame, int piece) const { return at(frame, {piece, puppet.pieces[piece].pin}); }
  [[nodiscard]] double turn(int frame, int piece) const {
    return angle_from(Point2::UnitY(), facing(moves[frame][piece].linear().col(1)));
  }

  [[nodiscard]] PointOn sole(int frame, int piece) const {
    return {piece, std::ranges::min(puppet.pieces[piece].hull, {},
                                    [&](const Point2& point) { return at(frame, {piece, point}).y(); })};
  }
  [[nodiscard]] double height(int frame, int piece) const { return at(frame, sole(frame, piece)).y() - puppet.ground; }
};

Grip grip_of(const Performance2d& source, int frame, int piece) {
  const Piece& own = source.puppet.pieces[piece];
  const auto is_still = [&](const PointOn& point) {
    return (source.at(frame, point) - source.at(frame - 1, point)).norm() * kLeadRate <
           kGripSpeed * source.puppet.height;
  };
  const bool grounded = source.height(frame, piece) < kOnGround * source.puppet.height;
  if (grounded && is_still(source.sole(frame, piece))) return Grip::kSole;
  // In the air, only an end that the rest of the body moves about has hold of something.
  if (!grounded && (own.children > 0 || is_still({0, source.puppet.pieces[0].centre}))) return Grip::kNone;
  if (is_still({piece, own.tip})) return Grip::kTip;
  return is_still({piece, own.pin}) ? Grip::kPin : Grip::kNone;
}

Performance2d watch(const Character& character, const Clip& clip, const Puppet& follower) {
  Performance2d source{puppet_of(character), false, {}};
  source.mirrored = std::sin(source.puppet.yaw * kDegree) * std::sin(follower.yaw * kDegree) < -0.1;
  const double frames = std::ceil(rig::duration(clip) * kLeadRate - 0.01) + 1;
  if (frames > limits::kFrames) {
    throw InputError("the clip '{}' is over the limit of {:.0f} seconds; cut it into shorter clips", clip.name,
                     limits::kFrames / kLeadRate);
  }
  for (int frame = 0; frame < frames; ++frame) {
    source.moves.push_back(
        moves_in(character, source.puppet, rig::sample(character, clip, static_cast<float>(frame / kLeadRate))));
  }
  source.grips.assign(source.moves.size(), std::vector<Grip>(source.puppet.pieces.size()));
  for (int piece = 0; piece < count(source.puppet.pieces); ++piece) {
    for (int frame = 1, since = 1; frame <= count(source.moves); ++frame) {
      if (frame < count(source.moves)) source.grips[frame][piece] = grip_of(source, frame, piece);
      if (frame < count(source.moves) && source.grips[frame][piece] != Grip::kNone) continue;
      for (const bool is_brief = frame - since < kShortestGrip * kLeadRate; is_brief && since < frame; ++since)
        source.grips[since][piece] = Grip::kNone;
      since = frame + 1;
    }
  }
  return source;
}

/// Pairs what two paired pieces carry, by name, and else by how much each carries and where it hangs.
void pair_below(const Performance2d& source, const Puppet& puppet, int piece, std::vector<int>& partners) {
  const std::vector<Piece>& others = source.puppet.pieces;
  const int partner = partners[piece];
  std::multimap<double, std::pair<int, int>> offers;
  for (int own = piece + 1; own < puppet.pieces[piece].end; own = puppet.pieces[own].end) {
    for (int other = partner + 1; other < others[partner].end; other = others[other].end) {
      const Point2 here = (puppet.pieces[own].centre - puppet.pieces[piece].centre) / puppet.height;
      const Point2 there = source.facing(others[other].centre - others[partner].centre) / source.puppet.height;
      const double unlike =
          std::abs((puppet.pieces[own].end - own) - (others[other].end - other)) + (here - there).norm();
      offers.insert({name_key(puppet.pieces[own].name) == name_key(others[other].name) ? -1 : unlike, {own, other}});
    }
  }
  for (const auto& [unlike, offer] : offers) {
    if (partners[offer.first] != kNone || std::ranges::contains(partners, offer.second)) continue;
    partners[offer.first] = offer.second;
    pair_below(source, puppet, offer.first, partners);
  }
}

/// What to add to each turn, so that a limb points as its partner does however each was drawn.
std::vector<double> calibrate(const Performance2d& source, const Puppet& puppet, const std::vector<int>& partners) {
  std::vector<double> offsets(partners.size());
  for (int piece = 1; piece < count(partners); ++piece) {
    if (partners[piece] == kNone) continue;
    const Piece& own = puppet.pieces[piece];
    const Piece& other = source.puppet.pieces[partners[piece]];
    // Feet are drawn flat, and heads and trunks upright.
    const Role role = label_named(own.name).role;
    const bool stands = own.children == 0 && std::ranges::any_of(own.hull, [&](const Point2& point) {
                          return point.y() < puppet.ground + kOnGround * puppet.height;
                        });
    const bool is_foot = stands && puppet.pieces[own.parent].children == 1 && role != Role::kShin;
    if (is_foot || own.children > 1 || (role >= Role::kHips && role <= Role::kHead)) continue;
    offsets[piece] = angle_from(own.tip - own.pin, source.facing(other.tip - other.pin));
  }
  return offsets;
}

Lead lead_by_pieces(const Performance2d& source, const Puppet& puppet, const std::vector<int>& partners) {
  const std::vector<double> offsets = calibrate(source, puppet, partners);
  const double scale = (puppet.pieces[0].pin.y() - puppet.ground + puppet.height) /
                       (source.puppet.pieces[0].pin.y() - source.puppet.ground + source.puppet.height);
  Lead lead{kLeadRate, {}};
  Lead::Frame now{drawn_pose(puppet), 0, std::vector<Grip>(partners.size()), std::vector<double>(partners.size())};
  for (int frame = 0; frame < count(source.moves); ++frame) {
    now.pose.place.x() =
        puppet.pieces[0].pin.x() + scale * (source.pin(frame, 0) - source.facing(source.puppet.pieces[0].pin)).x();
    now.clearance = std::numeric_limits<double>::max();
    for (int piece = 0; piece < count(partners); ++piece) {
      const int partner = partners[piece];
      const int parent = puppet.pieces[piece].parent;
      now.pose.flipped[piece] =
          partner == kNone ? now.pose.flipped[parent] : source.moves[frame][partner].linear().determinant() < 0;
      double& turn = now.pose.turns[piece];
      const double wanted = partner == kNone
                                ? now.pose.turns[parent]
                                : source.turn(frame, partner) + (now.pose.flipped[piece] ? -1 : 1) * offsets[piece];
      // Through a flip or a step, a pin keeps clear of winding of its own.
      const double near =
          parent == kNone || (frame > 0 && std::abs(short_way(wanted - turn)) < 1) ? turn : now.pose.turns[parent];
      turn = near + short_way(wanted - near);
      if (partner == kNone) continue;
      now.grips[piece] = source.grips[frame][partner];
      now.heights[piece] = scale * source.height(frame, partner);
      now.clearance = std::min(now.clearance, now.heights[piece]);
    }
    lead.frames.push_back(now);
  }
  return lead;
}

Lead lead_by_limbs(const Performance2d& source, const Cast& cast, const Puppet& puppet) {
  std::vector<Glimpse> glimpses;
  for (int frame = 0; frame < count(source.moves); ++frame) {
    const auto turn = [&](int piece) { return source.turn(frame, piece == kNone ? cast.chest : piece); };
    Glimpse glimpse{(source.pin(frame, cast.hips) - source.pin(0, cast.hips)).x(),
                    std::numeric_limits<double>::max(),
                    turn(cast.hips),
                    turn(cast.chest),
                    turn(cast.head),
                    {}};
    for (int place = 0; place < kCastLimbs; ++place) {
      const std::optional<CastLimb>& limb = cast.limbs[place];
      if (!limb) continue;
      const Point2 top = source.pin(frame, limb->upper);
      const Point2 end = source.at(frame, limb->end);
      const Point2 middle = limb->lower == kNone ? Point2((top + end) / 2) : source.pin(frame, limb->lower);
      // A bare skeleton's foot is a line, which lies above the ground that the foot stands on.
      const double thickness =
          place < kLeftLeg
              ? 0
              : std::ranges::min(mapped(
                    source.puppet.pieces[limb->last()].hull, [](const Point2& point) { return point.y(); })) -
                    source.puppet.ground;
      const double height = std::max(source.height(frame, limb->last()) - thickness, 0.0);
      glimpse.limbs[place] = {top,
                              middle,
                              end,
                              (middle - top).norm() + (end - middle).norm(),
                              turn(limb->last()),
                              height,
                              source.grips[frame][limb->last()]};
      glimpse.clearance = std::min(glimpse.clearance, height);
    }
    glimpses.push_back(glimpse);
  }
  return lead_of(glimpses, kLeadRate, puppet);
}

}  // namespace

Lead lead_of(const Character& source, const Clip& clip, const Puppet& puppet) {
  const Performance2d performance = watch(source, clip, puppet);
  std::vector<int> partners(puppet.pieces.size(), kNone);
  partners[0] = 0;
  pair_below(performance, puppet, 0, partners);
  const auto paired = count(partners) - std::ranges::count(partners, kNone);
  const Cast cast = cast_of(performance.puppet);
  const bool are_alike = paired == count(partners) && paired == count(performance.puppet.pieces);
  if (!are_alike && cast.has_legs() && cast_of(puppet).has_legs()) return lead_by_limbs(performance, cast, puppet);
  if (2 * paired < count(partners)) {
    throw InputError(
        "only {} of the puppet's {} parts have their like in it; use the motion of one that is pinned alike", paired,
        partners.size());
  }
  return lead_by_pieces(performance, puppet, partners);
}

}  // namespace pegbar::motion
