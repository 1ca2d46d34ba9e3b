#include <fmt/core.h>

#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {
namespace {

// Shares of a limb's length, in people and in cartoons, for when the drawing shows no better place.
constexpr float kWrist = 0.8F;
constexpr float kAnkle = 0.86F;
// Of a stretch's length. A limb that strays less from the straight is not bent.
constexpr float kBent = 0.09F;

// From far to near. A far limb lies behind them all.
constexpr int kTailOrder = -2;
constexpr int kLegOrder = -1;
constexpr int kArmOrder = 1;
constexpr int kEarOrder = 2;
constexpr int kHeadOrder = 3;
constexpr int kFarOrder = -3;

/// The share between `least` and `most` at which the stretch from `from` to `to` bends, if it does.
std::optional<float> bend_of(const Way& way, float from, float to, float least, float most) {
  const Vec2 start = along(way, from).at;
  const Vec2 chord = along(way, to).at - start;
  std::optional<float> bend;
  float farthest = kBent * chord.norm();
  for (int step = 0; step <= 20; ++step) {
    const float share = std::lerp(least, most, static_cast<float>(step) / 20);
    const float stray = std::abs((along(way, share).at - start).dot(across(chord.normalized())));
    if (stray <= farthest) continue;
    farthest = stray;
    bend = share;
  }
  return bend;
}

/// The narrowest place before a swelling hand.
float wrist_of(const Way& way) {
  float wrist = kWrist;
  float deepest = 1.12F;
  for (int percent = 62; percent <= 88; ++percent) {
    const float share = static_cast<float>(percent) / 100;
    const Ball& here = along(way, share);
    const float hand = std::max_element(&here, &way.back() + 1, [](const Ball& a, const Ball& b) {
                         return a.radius < b.radius;
                       })->radius;
    const float pinch = hand / std::max(here.radius, 1.0F) - std::abs(share - kWrist);
    if (pinch <= deepest) continue;
    deepest = pinch;
    wrist = share;
  }
  return wrist;
}

std::vector<Vec2> line_of(const Member& limb) {
  const auto at = [&](float share) { return along(limb.way, share).at; };
  if (limb.kind == Kind::kEar) return {at(0), at(0.5F), at(1)};
  if (limb.kind == Kind::kTail || limb.kind == Kind::kCape) return {at(0), at(1.0F / 3), at(2.0F / 3), at(1)};
  const float end =
      limb.kind == Kind::kArm ? wrist_of(limb.way) : bend_of(limb.way, 0.55F, 1, 0.7F, 0.9F).value_or(kAnkle);
  return {at(0), at(bend_of(limb.way, 0, end, 0.42F * end, 0.62F * end).value_or(0.52F * end)), at(end), at(1)};
}

/// Limbs of one kind: one on each side, or one alone.
using Pair = std::vector<Member*>;

class Namer {
 public:
  Namer(const Anatomy& anatomy, std::vector<Member>& members) : anatomy_(anatomy), members_(members) {}

  void name(Kind kind, std::string_view word) {
    int number = 0;
    for (Pair& pair : pairs_of(kind)) {
      const std::string stem = ++number == 1 ? std::string(word) : fmt::format("{}{}", word, number);
      const bool first_is_left = is_left(pair);
      for (Member* limb : pair) {
        const bool left = (limb == pair.front()) == first_is_left;
        limb->name = stem + (left ? ".L" : ".R");
        if (anatomy_.face_on() || left == left_is_near()) continue;
        limb->order = kFarOrder;
        if (anatomy_.in_profile() && !limb->own.empty()) limb->hidden = limb->inner;
      }
    }
  }

 private:
  [[nodiscard]] bool left_is_near() const { return anatomy_.forward < 0; }

  [[nodiscard]] float middle_at(const Member& limb) const {
    if (limb.kind == Kind::kEar && anatomy_.head) return along(anatomy_.head->way, 0.5F).at.x();
    const auto nearness = [&](const Ball& ball) { return std::abs(ball.at.y() - limb.joint().y()); };
    return std::ranges::min(anatomy_.spine, {}, nearness).at.x();
  }

  /// Of the pair's first.
  [[nodiscard]] bool is_left(const Pair& pair) const {
    const Member& first = *pair.front();
    if (anatomy_.in_profile() || (pair.size() == 1 && !anatomy_.upright)) {
      // The near one shows more of itself over the body, or else ends lower on the page.
      const auto shown = [](const Member& limb) {
        return static_cast<float>(limb.inner - limb.hidden) + limb.tip().y();
      };
      return (shown(first) >= shown(*pair.back())) == left_is_near();
    }
    const auto place = [](const Member& limb) { return along(limb.way, 0.2F).at.x(); };
    const float other = pair.size() == 2 ? place(*pair.back()) : middle_at(first);
    return (place(first) > other) == (anatomy_.toward > 0);
  }

  /// From the head to the tail.
  std::vector<Pair> pairs_of(Kind kind) {
    std::vector<Member*> limbs;
    for (Member& member : members_) {
      if (member.kind == kind) limbs.push_back(&member);
    }
    if (limbs.empty()) return {};
    const bool biped =
        limbs.size() == 2 && (!anatomy_.in_profile() || anatomy_.count_of(Kind::kArm) > 0) && !anatomy_.face_on();
    if (!anatomy_.upright && kind != Kind::kEar && !biped) return pairs_along(limbs);
    if (limbs.size() <= 2) return {limbs};
    const float outward = kind == Kind::kLeg ? -1 : 0;
    std::ranges::stable_sort(limbs, {}, [&](const Member* limb) {
      const Vec2 at = along(limb->way, 0.4F).at;
      return at.y() + outward * std::abs(at.x() - middle_at(*limb));
    });
    std::vector<Pair> pairs;
    std::array<std::size_t, 2> counts{};
    for (Member* limb : limbs) {
      const std::size_t row = counts[along(limb->way, 0.4F).at.x() < middle_at(*limb) ? 0 : 1]++;
      pairs.resize(std::max(pairs.size(), row + 1));
      pairs[row].push_back(limb);
    }
    return pairs;
  }

  /// On a level body, twins start side by side.
  [[nodiscard]] std::vector<Pair> pairs_along(std::vector<Member*> limbs) const {
    const auto station = [&](const Member* limb) { return std::abs(limb->joint().x() - anatomy_.neck().x()); };
    std::ranges::stable_sort(limbs, {}, station);
    const float apart = std::max(0.4F * length_of(anatomy_.spine), 1.3F * anatomy_.chest.radius);
    std::vector<Pair> pairs;
    for (Member* limb : limbs) {
      if (pairs.empty() || pairs.back().size() == 2 || station(limb) - station(pairs.back().front()) > apart)
        pairs.emplace_back();
      pairs.back().push_back(limb);
    }
    return pairs;
  }

  const Anatomy& anatomy_;
  std::vector<Member>& members_;
};

Member trunk_of(const Anatomy& anatomy) {
  Ball hips = anatomy.spine.back();
  Vec2 sum = Vec2::Zero();
  float legs = 0;
  for (const Member& limb : anatomy.limbs) {
    if (limb.kind != Kind::kLeg) continue;
    sum += limb.joint();
    ++legs;
  }
  if (anatomy.upright && legs > 0) hips.at = sum / legs;
  return {.kind = Kind::kTrunk,
          .way = evened({hips, anatomy.spine.front()}),
          .name = "torso",
          .line = {hips.at, anatomy.neck()},
          .parent = kNone};
}

int order_of(const Member& limb, const Anatomy& anatomy) {
  if (limb.kind == Kind::kArm) return kArmOrder;
  if (limb.kind == Kind::kCape) return kFarOrder - 1;
  if (limb.kind == Kind::kEar) return anatomy.head || anatomy.face_on() ? kEarOrder : kTailOrder;
  if (limb.kind == Kind::kTail) return anatomy.toward < -0.4F ? kArmOrder : kTailOrder;
  return kLegOrder;
}

}  // namespace

std::vector<Member> name_members(const Anatomy& anatomy) {
  std::vector<Member> members{trunk_of(anatomy)};
  if (anatomy.head) {
    Member& head = members.emplace_back(*anatomy.head);
    head.name = "head";
    head.line = {head.joint(), head.tip()};
    head.order = kHeadOrder;
  }
  const std::ptrdiff_t first_limb = count(members);
  for (const Member& found : anatomy.limbs) {
    Member& limb = members.emplace_back(found);
    limb.line = line_of(limb);
    limb.order = order_of(limb, anatomy);
    if (limb.kind == Kind::kTail) limb.name = "tail";
    if (limb.kind == Kind::kCape) limb.name = "cape";
    if (limb.kind == Kind::kEar && anatomy.head) limb.parent = 1;
  }
  Namer namer(anatomy, members);
  namer.name(Kind::kArm, "arm");
  namer.name(Kind::kLeg, "leg");
  namer.name(Kind::kEar, "ear");
  std::ranges::sort(members.begin() + first_limb, members.end(), {}, &Member::name);
  return members;
}

}  // namespace pegbar::builders::parting
