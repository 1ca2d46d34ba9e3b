#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {
namespace {

// Of the chest's radius. What is thicker and joins it is trunk.
constexpr float kTrunkGirth = 0.75F;
// Radius lost for each pixel along. What tapers faster is a corner of the trunk or of its clothes.
constexpr float kCornerTaper = 0.33F;
// A chest that is thinner is a stick figure's, and no thicker than its limbs.
constexpr float kStick = 0.025F * kSize;
constexpr float kShortestLimb = 0.03F * kSize;

/// The balls that make up the trunk.
class Trunk {
 public:
  Trunk(const Tracing& tracing, const Stems& stems)
      : stems_(stems), held_(stems.size()), pixels_(Mask::zeros(tracing.inside.size())) {}

  /// With the way to it.
  void take(int last) {
    for (int knot = last; knot != kNone && !held_[knot]; knot = stems_[knot].parent) {
      held_[knot] = true;
      image::stamp(pixels_, stems_[knot]);
    }
  }

  [[nodiscard]] bool holds(int knot) const { return knot != kNone && held_[knot]; }
  [[nodiscard]] bool covers(int knot) const { return pixels_(pixel_under(stems_[knot].at)) != 0; }
  [[nodiscard]] const Mask& pixels() const { return pixels_; }

  /// Whether two limbs part there, rather than two fingers, or a hand and what it holds.
  [[nodiscard]] bool is_crotch(int knot, float chest) const {
    const Stems::Knot& fork = stems_[knot];
    if (fork.children.size() < 2) return false;
    const float branch = stems_[fork.children[1]].reach - fork.radius;
    if (branch < 2 * kShortestLimb) return false;
    float thinnest = fork.radius;
    int from = knot;
    for (; !held_[from]; from = stems_[from].parent) thinnest = std::min(thinnest, stems_[from].radius);
    const float stem = (fork.at - stems_[from].at).norm() - stems_[from].radius;
    if (thinnest > 0.5F * chest || chest < kStick) return branch > std::min(0.6F * stem, 0.12F * kSize);
    const auto out = [&](int child) { return (stems_[stems_[fork.children[child]].tip].at - fork.at).normalized(); };
    return branch > 0.6F * stem && out(0).dot(out(1)) > 0;
  }

 private:
  const Stems& stems_;
  std::vector<bool> held_;
  Mask pixels_;
};

/// A bushy tail or a skirt may be fuller than the chest, but has less of the figure beyond it.
int chest_of(const Stems& stems, const std::vector<int>& knots) {
  return std::ranges::max(knots, {},
                          [&](int knot) { return stems[knot].radius * std::pow(stems[knot].area_beyond, 0.3F); });
}

bool tapers(const Way& way) {
  return way.front().radius - along(way, 0.5F).radius > kCornerTaper * length_of(way) / 2;
}

/// Seen from the side, legs are as thick as the body, so only proportion says where it ends.
void take_bulk(const Tracing& tracing, const Stems& stems, const Anatomy& anatomy, Trunk& trunk) {
  const float chest = anatomy.chest.radius;
  const float lowest = anatomy.head ? anatomy.lowest_hips(tracing.ground()) : tracing.ground();
  const float highest = anatomy.head ? anatomy.highest_hips(tracing.ground()) : 0;
  for (const int knot : stems.beyond(stems.root())) {
    const Stems::Knot& here = stems[knot];
    if (!trunk.holds(here.parent)) continue;
    const bool fat = chest >= kStick && here.radius > kTrunkGirth * chest && here.at.y() + here.radius < lowest;
    const bool high = here.lowest == stems[stems.root()].lowest && here.at.y() + here.radius < highest;
    if (fat || high) trunk.take(knot);
  }
}

}  // namespace

void find_trunk(const Tracing& tracing, const Stems& stems, Anatomy& anatomy) {
  const std::vector<int> knots = stems.beyond(stems.root());
  const int chest = anatomy.head ? chest_of(stems, knots) : stems.root();
  anatomy.chest = stems[chest];
  anatomy.spine = {stems[stems.root()]};
  Trunk trunk(tracing, stems);
  trunk.take(chest);
  take_bulk(tracing, stems, anatomy, trunk);
  for (const int knot : knots) {
    if (trunk.is_crotch(knot, anatomy.chest.radius)) trunk.take(knot);
  }

  // The trunk's axis runs between its two ends, which corners and paunches must not sway.
  const auto end_from = [&](const Vec2& point) -> const Ball& {
    return stems[std::ranges::max(knots, {}, [&](int knot) {
      return trunk.holds(knot) ? (stems[knot].at - point).norm() + 1.5F * stems[knot].radius : 0;
    })];
  };
  Ball first = anatomy.head ? stems[stems.root()] : end_from(anatomy.chest.at);
  Ball last = end_from(first.at);
  const Vec2 axis = last.at - first.at;
  anatomy.upright = std::abs(axis.x()) < std::abs(axis.y()) + (anatomy.face_on() ? anatomy.chest.radius : 0);
  if (!anatomy.head) {
    if (anatomy.upright ? axis.y() < 0 : axis.x() * anatomy.forward > 0) std::swap(first, last);
    if (anatomy.upright) first.at.y() -= first.radius;
  }
  anatomy.spine = evened({first, last});

  std::vector<bool> passed(stems.size());
  std::vector<Member> found;
  for (const int knot : knots) {
    passed[knot] = knot != stems.root() && passed[stems[knot].parent];
    if (passed[knot] || trunk.holds(knot) || trunk.covers(knot)) continue;
    const Way way = stems.way(knot, stems[knot].tip);
    if (tapers(way)) {
      trunk.take(knot);
      continue;
    }
    passed[knot] = true;
    if (length_of(way) > kShortestLimb) found.push_back({.way = way, .own = stems.pixels_beyond(knot)});
  }
  for (Member& limb : found) {
    limb.own.setTo(0, trunk.pixels());
    anatomy.limbs.push_back(std::move(limb));
  }
}

}  // namespace pegbar::builders::parting
