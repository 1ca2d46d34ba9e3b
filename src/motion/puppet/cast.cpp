#include "motion/puppet/cast.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"

namespace pegbar::motion {
namespace {

constexpr double kGirdle = 0.45;      // A first bone shorter than this share of the next is a collar or a pelvis.
constexpr double kPointing = 0.2;     // Radians by which a foot or a knee must stick out to tell the way that it faces.
constexpr double kCheatedTurn = 0.9;  // The share of the distance between twin limbs that is taken out in profile.
constexpr double kTrackRate = 30;

bool says(const std::string& name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return among(word, list); });
}

class Caster {
 public:
  explicit Caster(const Puppet& puppet)
      : puppet_(puppet),
        pieces_(puppet.pieces),
        roles_(mapped(pieces_,
                      [](const Piece& piece) {
                        return names_a_control(piece.name) || names_a_fixture(piece.name)
                                   ? Role::kOther
                                   : label_named(piece.name).role;
                      })),
        reach_(pieces_.size()),
        heirs_(pieces_.size(), kNone) {
    for (int piece = count(pieces_) - 1; piece >= 0; --piece) {
      if (heirs_[piece] == kNone) reach_[piece] = (pieces_[piece].tip - pieces_[piece].pin).norm();
      const int parent = pieces_[piece].parent;
      if (parent == kNone || names_a_control(pieces_[piece].name)) continue;
      const double reach = reach_[piece] + (pieces_[piece].pin - pieces_[parent].pin).norm();
      if (reach >= reach_[parent]) std::tie(reach_[parent], heirs_[parent]) = std::pair(reach, piece);
    }
  }

  Cast cast() && {
    const auto head = std::ranges::find(roles_, Role::kHead);
    if (head != roles_.end()) cast_.head = static_cast<int>(head - roles_.begin());
    place_pair(kLeftLeg, Role::kThigh, Role::kFoot);
    place_pair(kLeftArm, Role::kUpperArm, Role::kHand);
    const auto root_of = [&](int place, int otherwise) {
      const std::optional<CastLimb>& left = cast_.limbs[place];
      const std::optional<CastLimb>& right = cast_.limbs[place + 1];
      return left && right ? std::ranges::min(way_between(puppet_, left->upper, right->upper)) : otherwise;
    };
    cast_.hips = root_of(kLeftLeg, 0);
    cast_.chest = root_of(kLeftArm, cast_.hips);
    return cast_;
  }

 private:
  /// 1 for the left and -1 for the right, by name or by nearness to the viewer; or 0.
  [[nodiscard]] int side_of_piece(int piece) const {
    const std::string& name = pieces_[piece].name;
    if (const Side side = label_named(name).side; side != Side::kMiddle) return static_cast<int>(side);
    return near_side() *
           (static_cast<int>(says(name, " front near ")) - static_cast<int>(says(name, " rear back far ")));
  }

  [[nodiscard]] int near_side() const { return std::sin(puppet_.yaw * kDegree) > 0 ? 1 : -1; }

  /// Where limbs of a kind start, by their names.
  [[nodiscard]] std::vector<int> named_tops(Role upper, Role extremity) const {
    std::vector<int> tops;
    for (int piece = 1; piece < count(pieces_); ++piece) {
      if (roles_[piece] < upper || roles_[piece] >= extremity || (!tops.empty() && puppet_.carries(tops.back(), piece)))
        continue;
      const int parent = pieces_[piece].parent;
      const bool starts_above = roles_[piece] > upper && parent != 0 && pieces_[parent].children == 1;
      tops.push_back(starts_above ? parent : piece);
    }
    return tops;
  }

  /// With no names, legs are the branches that end at the ground, and arms the others that do not end at the top.
  [[nodiscard]] std::vector<int> unnamed_tops(bool legs) const {
    std::vector<int> tops;
    for (int piece = 1; piece < count(pieces_); ++piece) {
      const bool is_branch = pieces_[pieces_[piece].parent].children > 1 &&
                             std::ranges::none_of(std::span(pieces_).subspan(piece, pieces_[piece].end - piece),
                                                  [](const Piece& one) { return one.children > 2; });
      if (!is_branch || roles_[piece] != Role::kOther || (!tops.empty() && puppet_.carries(tops.back(), piece)))
        continue;
      Eigen::AlignedBox2d box;
      for (int one = piece; one < pieces_[piece].end; ++one) {
        for (const Point2& point : pieces_[one].hull)
          box.extend(Point2(point.x(), (point.y() - puppet_.ground) / puppet_.height));
      }
      if (legs ? box.min().y() < 0.08 : box.min().y() >= 0.08 && box.max().y() < 0.95) tops.push_back(piece);
    }
    return tops.size() < 2 ? std::vector<int>() : tops;
  }

  /// The hand or foot that the limb leads to, or one of its side that hangs from elsewhere, as a rig made for IK has
  /// it.
  [[nodiscard]] int extremity_of(int top, Role role) const {
    int stray = kNone;
    for (int piece = 0; piece < count(pieces_); ++piece) {
      if (roles_[piece] != role) continue;
      if (puppet_.carries(top, piece)) return piece;
      const bool is_near = (pieces_[piece].pin - pieces_[top].pin).norm() < 1.3 * reach_[top];
      if (stray == kNone && is_near && side_of_piece(top) != 0 && side_of_piece(piece) == side_of_piece(top))
        stray = piece;
    }
    return stray;
  }

  [[nodiscard]] CastLimb limb_from(int top, Role extremity) const {
    std::vector<int> chain;
    for (int piece = top; piece != kNone && roles_[piece] != extremity; piece = heirs_[piece]) chain.push_back(piece);
    const auto length = [&](int k) { return (pieces_[chain[k + 1]].pin - pieces_[chain[k]].pin).norm(); };
    if (chain.size() > 2 && length(0) < kGirdle * length(1)) chain.erase(chain.begin());
    CastLimb limb{chain[0], kNone, extremity_of(top, extremity), {chain.back(), pieces_[chain.back()].tip}};
    if (limb.extremity == kNone && chain.size() > 2 && chain.size() < 5) limb.extremity = chain[2];
    if (limb.extremity != kNone) limb.end = {limb.extremity, pieces_[limb.extremity].pin};
    double best = std::numeric_limits<double>::max();
    for (int piece = limb.upper + 1; piece < pieces_[limb.upper].end; ++piece) {
      const Point2& pin = pieces_[piece].pin;
      const double longer = std::max((pin - pieces_[limb.upper].pin).norm(), (pin - limb.end.drawn).norm());
      const bool is_beyond = limb.extremity != kNone && puppet_.carries(limb.extremity, piece);
      if (!is_beyond && longer < best && !names_a_control(pieces_[piece].name))
        std::tie(best, limb.lower) = std::pair(longer, piece);
    }
    return limb;
  }

  void place_pair(CastPlace left, Role upper, Role extremity) {
    std::vector<int> tops = named_tops(upper, extremity);
    if (tops.empty()) tops = unnamed_tops(left == kLeftLeg);
    std::ranges::stable_sort(tops, std::greater(), [&](int top) { return reach_[top]; });
    tops.resize(std::min<std::size_t>(tops.size(), 2));
    // Where names do not tell the sides, the order of the parts does in profile, and their places from the front.
    const bool in_profile = std::abs(std::sin(puppet_.yaw * kDegree)) > 0.3;
    const auto leftness = [&](int top) {
      return std::pair(side_of_piece(top), in_profile ? near_side() * pieces_[top].order
                                                      : pieces_[top].pin.x() * std::cos(puppet_.yaw * kDegree));
    };
    std::ranges::stable_sort(tops, std::greater(), leftness);
    for (int k = 0; k < count(tops); ++k) {
      const bool is_right = k == 1 || (tops.size() == 1 && side_of_piece(tops[0]) < 0);
      cast_.limbs[left + static_cast<int>(is_right)] = limb_from(tops[k], extremity);
    }
  }

  const Puppet& puppet_;
  const std::vector<Piece>& pieces_;
  std::vector<Role> roles_;
  std::vector<double> reach_;  ///< Of the longest way down from each piece.
  std::vector<int> heirs_;     ///< The next piece on that way.
  Cast cast_;
};

}  // namespace

Cast cast_of(const Puppet& puppet) {
  return Caster(puppet).cast();
}

float guess_yaw(const Puppet& puppet) {
  const Cast cast = cast_of(puppet);
  int votes = 0;
  for (const std::optional<CastLimb>& leg : std::span(cast.limbs).subspan(kLeftLeg)) {
    if (!leg) continue;
    const Piece& foot = puppet.pieces[leg->last()];
    const Piece& toe = puppet.pieces[foot.end - 1];
    const double ahead = (toe.tip - foot.pin).normalized().x();
    if (std::abs(ahead) > kPointing) votes += ahead > 0 ? 1 : -1;
    if (leg->lower == kNone) continue;
    const Point2& knee = puppet.pieces[leg->lower].pin;
    const double bend = angle_from(knee - puppet.pieces[leg->upper].pin, leg->end.drawn - knee);
    if (std::abs(bend) > kPointing) votes += bend < 0 ? 1 : -1;
  }
  if (std::abs(votes) < 2) return 0;
  return votes > 0 ? 270 : 90;
}

PointTrack track_of(const Character& character, const Clip& clip) {
  const Puppet puppet = puppet_of(character);
  const Cast cast = cast_of(puppet);
  if (!cast.has_legs()) {
    throw InputError(
        "its two legs cannot be found; name their bones like thigh_l, shin_l and foot_l, or front-thigh and "
        "rear-thigh");
  }
  PointTrack track{kTrackRate, {}, {}};
  std::vector<PointOn> points;
  std::vector<Point2> shifts;
  Point2 shift = Point2::Zero();
  const auto add = [&](const std::string& name, const PointOn& point) {
    track.joints.push_back(name);
    points.push_back(point);
    shifts.push_back(shift);
  };
  const auto pin = [&](int piece) { return PointOn{piece, puppet.pieces[piece].pin}; };
  if (cast.head != kNone) add("head", pin(cast.head));
  for (int place = 0; place < kCastLimbs; ++place) {
    const std::optional<CastLimb>& limb = cast.limbs[place];
    if (!limb) continue;
    // A figure that faces sideways is drawn with its hips and shoulders turned to the viewer, to show all four limbs.
    const CastLimb twin = cast.limbs[place ^ 1].value_or(*limb);
    shift =
        kCheatedTurn * std::abs(std::sin(puppet.yaw * kDegree)) * (pin(twin.upper).drawn - pin(limb->upper).drawn) / 2;
    const bool is_leg = place >= kLeftLeg;
    const std::string side = place % 2 == 0 ? "left_" : "right_";
    add(side + (is_leg ? "hip" : "shoulder"), pin(limb->upper));
    add(side + (is_leg ? "knee" : "elbow"),
        limb->lower != kNone ? pin(limb->lower) : PointOn{limb->upper, (pin(limb->upper).drawn + limb->end.drawn) / 2});
    add(side + (is_leg ? "ankle" : "wrist"), limb->end);
    if (is_leg && limb->extremity != kNone) add(side + "toe", {limb->extremity, puppet.pieces[limb->extremity].tip});
  }
  const auto steps = static_cast<int>(std::lround(rig::duration(clip) * kTrackRate));
  if (steps > 0) track.rate = static_cast<float>(steps) / rig::duration(clip);
  for (int frame = 0; frame <= steps; ++frame) {
    const std::vector<Affine2> moves =
        moves_in(character, puppet, rig::sample(character, clip, static_cast<float>(frame) / track.rate));
    auto& row = track.frames.emplace_back();
    for (int k = 0; k < count(points); ++k) {
      const Point2 place = (moves[points[k].piece] * points[k].drawn + shifts[k]) * 1000 / puppet.height;
      row.emplace_back(Vec2(place.x(), -place.y()));
    }
  }
  return track;
}

}  // namespace pegbar::motion
