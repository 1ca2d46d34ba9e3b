#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {
namespace {

// Of the figure's height. A far foot is drawn a little above the near one.
constexpr float kNearGround = 0.1F;
// Of the longest of its kind. What is shorter is a tuft, a hem or a slip of the pen.
constexpr float kRunt = 0.4F;
constexpr float kShortestTail = 0.11F * kSize;

class Sorter {
 public:
  Sorter(const Tracing& tracing, Anatomy& anatomy) : tracing_(tracing), anatomy_(anatomy) {
    for (const Member& limb : anatomy.limbs) ground_ = std::max(ground_, lowest(limb));
    ground_ = std::max(ground_, tracing.ground() - kNearGround * tracing.height());
  }

  void sort() {
    for (Member& limb : anatomy_.limbs) {
      if (limb.kind == Kind::kUnknown) limb.kind = anatomy_.upright ? kind_if_upright(limb) : kind_if_level(limb);
    }
    if (anatomy_.upright) settle_two_legs();
    if (!anatomy_.head) settle_headless();
    keep_one_tail();
    drop_runts();
    if (anatomy_.is_person()) drop_third_arm();
    std::erase_if(anatomy_.limbs, [](const Member& limb) { return limb.kind == Kind::kUnknown; });
  }

 private:
  static float lowest(const Member& limb) {
    return std::ranges::max(limb.way, {}, [](const Ball& ball) { return ball.at.y(); }).at.y();
  }

  [[nodiscard]] bool stands(const Member& limb) const {
    return lowest(limb) > ground_ - kNearGround * tracing_.height();
  }

  [[nodiscard]] Vec2 tailward() const {
    if (anatomy_.upright) return Vec2::UnitY();
    return {anatomy_.spine.back().at.x() < anatomy_.neck().x() ? -1 : 1, 0};
  }

  /// Where it leaves the trunk, from 0 at the neck to 1 at the far end.
  [[nodiscard]] float station(const Member& limb) const {
    const Ball& last = anatomy_.spine.back();
    const Vec2 axis = tailward();
    return (limb.joint() - anatomy_.neck()).dot(axis) / ((last.at - anatomy_.neck()).dot(axis) + last.radius);
  }

  [[nodiscard]] Kind kind_if_upright(const Member& limb) const {
    const float place = station(limb);
    if (stands(limb) && place > 0.55F) return Kind::kLeg;
    const Vec2 out = (limb.tip() - limb.joint()).normalized();
    const bool long_enough = length_of(limb.way) > 0.5F * anatomy_.chest.radius;
    if (!anatomy_.head && place < 0.25F && (out.y() < -0.6F || !long_enough))
      return long_enough && is_paired(limb) ? Kind::kEar : Kind::kUnknown;
    const bool behind = anatomy_.face_on() ? !is_paired(limb) : out.x() * anatomy_.forward < -0.4F;
    if (place > 0.72F && behind && out.y() < 0.8F) return Kind::kTail;
    return !anatomy_.face_on() && out.x() * anatomy_.forward < 0 && out.y() > 0.6F && is_cloth(limb) ? Kind::kUnknown
                                                                                                     : Kind::kArm;
  }

  /// A cape or a ponytail ends in a point or is seen edge on, and an arm ends in a hand.
  [[nodiscard]] bool is_cloth(const Member& limb) const {
    const float end = girth_of(limb.way, 0.75F, 0.95F);
    return end < 0.6F * girth_of(limb.way, 0.3F, 0.6F) ||
           (anatomy_.in_profile() && length_of(limb.way) > 0.6F * (ground_ - anatomy_.neck().y())) ||
           end < 0.12F * anatomy_.chest.radius;
  }

  [[nodiscard]] Kind kind_if_level(const Member& limb) const {
    const Vec2 axis = tailward();
    const Vec2 out = (along(limb.way, 0.6F).at - limb.joint()).normalized();
    const bool rear = station(limb) > 0.7F && out.dot(axis) > (stands(limb) ? 0.85F : -0.3F);
    const bool under = limb.joint().y() > along(anatomy_.spine, station(limb)).at.y() + 0.4F * anatomy_.chest.radius;
    if (rear && (!under || out.y() < 0.5F)) return Kind::kTail;
    if (stands(limb)) return Kind::kLeg;
    if (!under) return Kind::kUnknown;
    // A lifted paw is as long as those that stand.
    const auto is_like = [&](const Member& other) { return stands(other) && alike(limb, other); };
    return std::ranges::any_of(anatomy_.limbs, is_like) ? Kind::kLeg : Kind::kArm;
  }

  static bool alike(const Member& a, const Member& b) {
    const auto near = [](float x, float y) { return std::min(x, y) > 0.55F * std::max(x, y); };
    return near(length_of(a.way), length_of(b.way)) && near(girth_of(a.way) + 2, girth_of(b.way) + 2);
  }

  [[nodiscard]] bool is_paired(const Member& limb) const {
    const float middle = anatomy_.chest.at.x();
    return std::ranges::any_of(anatomy_.limbs, [&](const Member& other) {
      return (other.joint().x() < middle) != (limb.joint().x() < middle) && !stands(other) && alike(limb, other) &&
             std::abs(station(other) - station(limb)) < 0.3F;
    });
  }

  /// A raised leg starts beside the one that stands; and of three that touch the ground, the odd one is a tail.
  void settle_two_legs() {
    free_long_arms();
    const std::vector<Member*> legs = all(Kind::kLeg);
    if (legs.size() == 3) {
      const auto slant = [](const Member* leg) { return (leg->tip() - leg->joint()).normalized().y(); };
      std::ranges::min(legs, {}, slant)->kind = Kind::kTail;
    }
    if (legs.size() != 1) return;
    Member* raised = nullptr;
    const auto gap = [&](const Member& limb) { return (limb.joint() - legs.front()->joint()).norm(); };
    for (Member& limb : anatomy_.limbs) {
      const bool low = limb.joint().y() > legs.front()->joint().y() - 0.3F * length_of(anatomy_.spine) - 5;
      if (&limb == legs.front() || !low || station(limb) < 0.65F || !alike(limb, *legs.front())) continue;
      if (raised == nullptr || gap(limb) < gap(*raised)) raised = &limb;
    }
    if (raised != nullptr) raised->kind = Kind::kLeg;
  }

  /// An ape's arms reach the ground too, but outside its legs and from higher up.
  void free_long_arms() {
    std::vector<Member*> legs = all(Kind::kLeg);
    if (legs.size() < 3 || !anatomy_.head || !all(Kind::kArm).empty()) return;
    std::ranges::sort(legs, {}, [](const Member* leg) { return leg->tip().x(); });
    for (Member* outer : {legs.front(), legs.back()}) {
      if (outer->joint().y() < legs[1]->joint().y() - 0.1F * tracing_.height()) outer->kind = Kind::kArm;
    }
  }

  /// On a figure that is all body, many ears are hair and one stub is no leg. An octopus does not stand on all its
  /// legs.
  void settle_headless() {
    if (const std::vector<Member*> ears = all(Kind::kEar); ears.size() != 2) {
      for (Member* ear : ears) ear->kind = Kind::kUnknown;
    }
    const std::vector<Member*> legs = all(Kind::kLeg);
    // From the side one leg may hide the other; from the front a lone stub is a neck or a stalk.
    const float shortest = (anatomy_.face_on() ? 1 : 0.4F) * anatomy_.chest.radius;
    if (legs.size() == 1 && length_of(legs.front()->way) < shortest) legs.front()->kind = Kind::kUnknown;
    if (legs.size() < 3) return;
    for (Member& limb : anatomy_.limbs) {
      if ((limb.tip() - limb.joint()).normalized().y() > 0.4F && alike(limb, *legs.front())) limb.kind = Kind::kLeg;
    }
  }

  void keep_one_tail() {
    const std::vector<Member*> tails = all(Kind::kTail);
    for (Member* tail : tails) {
      if (tail != tails.front() || length_of(tail->way) < kShortestTail) tail->kind = Kind::kUnknown;
    }
  }

  void drop_runts() {
    for (const Kind kind : {Kind::kArm, Kind::kLeg}) {
      const std::vector<Member*> limbs = all(kind);
      for (std::size_t k = 2; k < limbs.size(); ++k) {
        if (length_of(limbs[k]->way) < kRunt * length_of(limbs.front()->way)) limbs[k]->kind = Kind::kUnknown;
      }
    }
  }

  /// Of three arms, the lowest on the side that has two is something carried or worn.
  void drop_third_arm() {
    std::vector<Member*> arms = all(Kind::kArm);
    if (arms.size() != 3) return;
    const auto side = [&](const Member* arm) { return arm->joint().x() < anatomy_.chest.at.x(); };
    const bool doubled = std::ranges::count_if(arms, side) > 1;
    std::erase_if(arms, [&](const Member* arm) { return side(arm) != doubled; });
    std::ranges::sort(arms, {}, [](const Member* arm) { return arm->joint().y(); });
    arms.back()->kind = Kind::kUnknown;
    Member& holder = *arms.front();
    const auto is_held = [&](const Ball& ball) {
      return (ball.at - holder.tip()).norm() < ball.radius + kShortestLimb;
    };
    if (std::ranges::any_of(arms.back()->way, is_held)) holder.own |= arms.back()->own;
  }

  /// The longest first.
  std::vector<Member*> all(Kind kind) {
    std::vector<Member*> found;
    for (Member& limb : anatomy_.limbs) {
      if (limb.kind == kind) found.push_back(&limb);
    }
    std::ranges::stable_sort(found, std::greater(), [](const Member* limb) { return limb->way.size(); });
    return found;
  }

  const Tracing& tracing_;
  Anatomy& anatomy_;
  float ground_ = 0;
};

}  // namespace

void sort_limbs(const Tracing& tracing, Anatomy& anatomy) {
  Sorter(tracing, anatomy).sort();
}

}  // namespace pegbar::builders::parting
