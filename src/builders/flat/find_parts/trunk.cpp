#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {
namespace {

// Of the chest's radius. What is thicker and joins it is trunk.
constexpr float kTrunkGirth = 0.75F;
// Radius lost for each pixel along. What tapers faster is a corner of the trunk or of its clothes.
constexpr float kCornerTaper = 0.33F;
// A chest that is thinner is a stick figure's, and no thicker than its limbs.
constexpr float kStick = 0.025F * kSize;

/// The balls that make up the trunk.
class Trunk {
 public:
  Trunk(const Tracing& tracing, const Stems& stems, const Anatomy& anatomy)
      : stems_(stems), chest_(anatomy.chest.radius), held_(stems.size()), pixels_(Mask::zeros(tracing.inside.size())) {
    if (!anatomy.head) return;
    Vec2 centre = Vec2::Zero();
    for (int knot = 0; knot < stems.size(); ++knot)
      centre += stems[knot].at * stems[knot].area / stems[stems.root()].area_beyond;
    const Vec2 down = (centre - anatomy.neck()).normalized();
    if (down.y() > 0.85F) plumb_ = Eigen::ParametrizedLine<float, 2>(anatomy.neck(), down);
  }

  /// Whether it lies where a trunk could: under an upright figure's neck, or anywhere on a beast.
  [[nodiscard]] bool is_central(int knot) const {
    return !plumb_ || plumb_->distance(stems_[knot].at) < std::max(chest_, kStick);
  }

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
  [[nodiscard]] bool is_crotch(int knot) const {
    const Stems::Knot& fork = stems_[knot];
    if (fork.children.size() < 2) return false;
    const float branch = stems_[fork.children[1]].reach - fork.radius;
    if (branch < 2 * kShortestLimb) return false;
    float thinnest = fork.radius;
    int from = knot;
    for (; !held_[from]; from = stems_[from].parent) thinnest = std::min(thinnest, stems_[from].radius);
    const float stem = (fork.at - stems_[from].at).norm() - stems_[from].radius;
    const bool much_beyond = fork.area_beyond > 0.22F * stems_[stems_.root()].area_beyond;
    if ((thinnest > 0.5F * chest_ && much_beyond && is_central(knot)) || chest_ < kStick)
      return branch > std::min(0.6F * stem, 0.12F * kSize);
    const auto out = [&](int child) { return (stems_[stems_[fork.children[child]].tip].at - fork.at).normalized(); };
    return branch > (is_central(knot) ? 0.6F : 1) * stem && out(0).dot(out(1)) > 0;
  }

 private:
  const Stems& stems_;
  float chest_;
  std::optional<Eigen::ParametrizedLine<float, 2>> plumb_;
  std::vector<bool> held_;
  Mask pixels_;
};

/// A bushy tail or a skirt may be fuller than the chest, but has less of the figure beyond it.
int chest_of(const Stems& stems, const std::vector<int>& knots) {
  return std::ranges::max(knots, {}, [&](int knot) { return stems[knot].radius * std::sqrt(stems[knot].area_beyond); });
}

bool tapers(const Way& way) {
  return way.front().radius - along(way, 0.5F).radius > kCornerTaper * length_of(way) / 2;
}

/// The way from a knot to its farthest tip, or to a hand that holds a staff by its middle.
Way way_from(const Stems& stems, int base) {
  for (int knot = base; !stems[knot].children.empty(); knot = stems[knot].children.front()) {
    const Stems::Knot& fork = stems[knot];
    if (fork.children.size() < 2 || stems[fork.children[1]].reach < fork.radius + 3 * kShortestLimb) continue;
    const Way one = stems.way(knot, fork.tip);
    const Way other = stems.way(knot, stems[fork.children[1]].tip);
    const auto out = [&](const Way& way) { return (way.back().at - fork.at).normalized(); };
    Way arm = stems.way(base, knot);
    if (out(one).dot(out(other)) < -0.7F && girth_of(one) < 0.7F * girth_of(arm) && length_of(arm) > kShortestLimb)
      return arm;
  }
  return stems.way(base, stems[base].tip);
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
    const bool high = here.lowest == stems[stems.root()].lowest && here.at.y() + here.radius / 4 < highest;
    if ((fat || high) && trunk.is_central(knot)) trunk.take(knot);
  }
}

/// What sticks out of the trunk. The trunk takes what only tapers away from it.
void add_limbs(const Stems& stems, const std::vector<int>& knots, Trunk& trunk, Anatomy& anatomy) {
  std::vector<bool> passed(stems.size());
  std::vector<Member> found;
  for (const int knot : knots) {
    passed[knot] = knot != stems.root() && passed[stems[knot].parent];
    if (passed[knot] || trunk.holds(knot) || trunk.covers(knot)) continue;
    const Way way = way_from(stems, knot);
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

}  // namespace

void find_trunk(const Tracing& tracing, Anatomy& anatomy) {
  cv::Mat1f depth = tracing.depth.clone();
  if (anatomy.head) depth.setTo(0, anatomy.head->own);
  Stems stems(depth);
  if (anatomy.head) stems.root_near(anatomy.head->joint());
  const std::vector<int> knots = stems.beyond(stems.root());
  const int chest = anatomy.head ? chest_of(stems, knots) : stems.root();
  anatomy.chest = stems[chest];
  anatomy.spine.assign(1, anatomy.head ? anatomy.head->way.front() : anatomy.chest);
  Trunk trunk(tracing, stems, anatomy);
  trunk.take(chest);
  take_bulk(tracing, stems, anatomy, trunk);
  for (const int knot : knots) {
    if (trunk.is_crotch(knot)) trunk.take(knot);
  }

  // The trunk's axis runs between its two ends, which corners and paunches must not sway.
  const auto end_from = [&](const Vec2& point) -> const Ball& {
    return stems[std::ranges::max(knots, {}, [&](int knot) {
      return trunk.holds(knot) ? (stems[knot].at - point).norm() + 1.5F * stems[knot].radius : 0;
    })];
  };
  Ball first = anatomy.head ? anatomy.spine.front() : end_from(anatomy.chest.at);
  Ball last = end_from(first.at);
  const Vec2 axis = last.at - first.at;
  anatomy.upright = std::abs(axis.x()) < std::abs(axis.y()) + (anatomy.face_on() ? anatomy.chest.radius : 0);
  if (!anatomy.head) {
    if (anatomy.upright ? axis.y() < 0 : axis.x() * anatomy.forward > 0) std::swap(first, last);
    if (anatomy.upright) first.at.y() -= first.radius;
  }
  anatomy.spine = evened({first, last});

  add_limbs(stems, knots, trunk, anatomy);
}

}  // namespace pegbar::builders::parting
