#include "core/words.hpp"
#include "motion/body/midline.hpp"

namespace pegbar::motion {
namespace {

// A limb that ends within this share of the skeleton's size of the ground stands on it.
constexpr float kNearGround = 0.08F;

enum class Kind { kNeither, kArm, kLeg };

Kind kind_named(const Survey& survey, int top) {
  int legs = 0;
  for (const int joint : survey.chain(top)) {
    const Role role = survey[joint].label.role;
    legs += static_cast<int>(role >= Role::kPelvis && role <= Role::kToe) -
            static_cast<int>(role >= Role::kCollar && role <= Role::kFinger);
  }
  if (legs == 0) return Kind::kNeither;
  return legs > 0 ? Kind::kLeg : Kind::kArm;
}

/// How far one tree ends above the lowest of another.
float height_over(const Midline& midline, int top, int other) {
  return midline.survey.tree_extent(other, -midline.layout.up) - midline.survey.tree_extent(top, -midline.layout.up);
}

bool stands(const Midline& midline, int top) {
  return top != kNone && height_over(midline, top, midline.survey.top) < kNearGround * midline.survey.size;
}

bool may_be_limb(const Midline& midline, const Branch& branch) {
  const Station& top = midline.survey[branch.top];
  // A creature that is all head has its limbs there, but then they are named.
  const bool on_head =
      midline.is_under(branch.top, midline.named_head) && kind_named(midline.survey, branch.top) == Kind::kNeither;
  const bool stub = top.joints <= 2 && (top.label.role == Role::kPelvis || top.label.role == Role::kCollar);
  return !is_loose(top.label.role) && !midline.is_fixture(branch.top) && !on_head && !stub &&
         top.reach > kShortestLimb * midline.survey.size;
}

/// The branches that may be limbs, from the tail to the head.
std::vector<Branch> candidates(const Midline& midline, const Body& body) {
  std::vector<Branch> limbs = midline.layout.branches;
  std::erase_if(limbs, [&](const Branch& branch) { return !may_be_limb(midline, branch); });
  // Wings stand in for arms only on a creature that has none.
  const auto is_wing = [&](const Branch& branch) {
    return std::ranges::contains(words_of(body.bones[branch.top].name), "wing");
  };
  const auto is_arm = [&](const Branch& branch) {
    return kind_named(midline.survey, branch.top) == Kind::kArm && !is_wing(branch);
  };
  if (std::ranges::any_of(limbs, is_arm)) std::erase_if(limbs, is_wing);
  const Vec3 headward = midline.layout.up + midline.layout.forward;
  std::ranges::stable_sort(limbs, {}, [&](const Branch& branch) {
    return std::pair(midline.level_of(branch.top), headward.dot(midline.survey[branch.top].point));
  });
  return limbs;
}

/// Given the limbs that come before it.
bool is_leg(const Midline& midline, const Branch& branch, const Body& body) {
  const Kind named = kind_named(midline.survey, branch.top);
  const bool standing = stands(midline, branch.top) || stands(midline, branch.twin);
  if (body.legs.empty()) return named == Kind::kNeither ? standing : named == Kind::kLeg;

  const int hind = body.legs.front().upper;
  const int hind_level = midline.level_of(hind);
  const int level = midline.level_of(branch.top);
  // An ape's arms reach the ground too, but from above its legs.
  if (level > hind_level && midline.rises(midline.joints[hind_level], midline.joints[level]))
    return named == Kind::kLeg && standing;
  // Whatever their names, an animal's forelimbs are legs if it stands on them, and a dinosaur's are not.
  if (standing) return named != Kind::kArm || level > hind_level;
  return named == Kind::kLeg && height_over(midline, branch.top, hind) < 0.6F * midline.survey[branch.top].reach;
}

/// Whether the branch hangs beside the legs, of a figure that has limbs higher up.
bool is_skirt(const Midline& midline, const Branch& branch, const std::vector<Branch>& limbs) {
  const int level = midline.level_of(branch.top);
  const auto is_leg_beside = [&](const Branch& other) {
    return midline.level_of(other.top) >= level && stands(midline, other.top);
  };
  return level < midline.level_of(limbs.back().top) && std::ranges::any_of(limbs, is_leg_beside);
}

/// Whether the branch is at the very end of the spine, and lower joints have arms or forelegs already.
bool is_ear(const Midline& midline, const Branch& branch, const Body& body) {
  const int level = midline.level_of(branch.top);
  const auto is_below = [&](const Limb& limb) { return midline.level_of(limb.upper) < level; };
  const bool has_forelimbs = std::ranges::any_of(body.arms, is_below) || body.legs.size() > 2;
  const bool at_end = level + 1 == count(midline.joints) || midline.survey[midline.joints[level + 1]].is_end;
  return midline.named_head == kNone && has_forelimbs && at_end;
}

}  // namespace

void find_limbs(const Midline& midline, Body& body) {
  const std::vector<Branch> limbs = candidates(midline, body);
  for (const Branch& branch : limbs) {
    const bool leg = is_leg(midline, branch, body);
    const bool doubtful = !leg && kind_named(midline.survey, branch.top) == Kind::kNeither;
    if (doubtful && (is_ear(midline, branch, body) || is_skirt(midline, branch, limbs))) continue;
    (leg ? body.legs : body.arms).push_back(divide_limb(midline.survey, midline.layout, branch, leg, body.bones));
  }
  std::ranges::reverse(body.arms);
}

}  // namespace pegbar::motion
