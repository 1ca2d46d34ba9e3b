#include "core/rotation.hpp"
#include "core/words.hpp"
#include "motion/body/layout.hpp"

namespace pegbar::motion {
namespace {

// These are shares of the skeleton's size.
constexpr float kShortestLimb = 0.07F;  // Shorter branches are eyes, breasts and buckles.
constexpr float kNearGround = 0.08F;
// A trunk that leans further than this is an animal's.
constexpr float kUprightLean = radians(40);

enum class Kind { kNeither, kArm, kLeg };

bool contains(const std::vector<int>& joints, int joint) {
  return std::ranges::find(joints, joint) != joints.end();
}

class Anatomist {
 public:
  Anatomist(const Character& character, const Survey& survey, const Layout& layout, Body& body)
      : character_(character), survey_(survey), layout_(layout), body_(body) {}

  void run() {
    for (int joint = 0; joint < count(character_.joints); ++joint) {
      Bone& bone = body_.bones.emplace_back();
      bone.name = character_.joints[joint].name;
      bone.parent = survey_[joint].parent;
      bone.next = survey_[joint].heir;
    }
    for (const Branch& branch : layout_.branches) {
      for (const int joint : survey_.tree(branch.top)) body_.bones[joint].side = branch.side;
    }
    line_ = survey_.lineage(crown());
    body_.head = named_head();
    find_limbs();
    find_spine();
    find_loose();
    hang_from_hips();
  }

 private:
  [[nodiscard]] bool is_fixture(int joint) const {
    return std::ranges::any_of(survey_.lineage(joint),
                               [&](int above) { return survey_[above].is_fixture && !contains(line_, above); });
  }

  /// The middle joint that the spine leads to: a named head, or else the highest and foremost.
  [[nodiscard]] int crown() const {
    const Vec3 headward = layout_.up + 0.6F * layout_.forward;
    const auto merit = [&](int joint) {
      const Role role = survey_[joint].label.role;
      const float by_name = role == Role::kHead ? 2.0F : -2.0F * static_cast<float>(is_loose(role));
      return std::pair(survey_.extent(joint, headward) / survey_.size + by_name, joint);
    };
    return *std::ranges::max_element(layout_.middle, {}, merit);
  }

  [[nodiscard]] int named_head() const {
    const auto found = std::ranges::find(line_, Role::kHead, [&](int joint) { return survey_[joint].label.role; });
    return found == line_.end() ? kNone : *found;
  }

  /// Where on the line from the top to the crown a joint hangs.
  [[nodiscard]] int level_of(int joint) const {
    const std::vector<int> lineage = survey_.lineage(joint);
    return static_cast<int>(std::ranges::mismatch(lineage, line_).in1 - lineage.begin()) - 1;
  }

  [[nodiscard]] Kind kind_named(int top) const {
    int legs = 0;
    for (const int joint : survey_.chain(top)) {
      const Role role = survey_[joint].label.role;
      legs += static_cast<int>(role >= Role::kPelvis && role <= Role::kToe) -
              static_cast<int>(role >= Role::kCollar && role <= Role::kFinger);
    }
    if (legs == 0) return Kind::kNeither;
    return legs > 0 ? Kind::kLeg : Kind::kArm;
  }

  [[nodiscard]] bool stands(int top) const {
    const float ground = survey_.tree_extent(survey_.top, -layout_.up);
    return top != kNone && ground - survey_.tree_extent(top, -layout_.up) < kNearGround * survey_.size;
  }

  [[nodiscard]] bool hangs_high(const Branch& branch) const {
    const float ground = survey_.tree_extent(body_.legs.front().upper, -layout_.up);
    const float gap = ground - survey_.tree_extent(branch.top, -layout_.up);
    return !stands(branch.twin) && gap > 0.6F * survey_[branch.top].reach;
  }

  [[nodiscard]] bool may_be_limb(const Branch& branch) const {
    const Role named = survey_[branch.top].label.role;
    const bool on_head = body_.head != kNone && contains(survey_.lineage(branch.top), body_.head);
    // A creature that is all head has its limbs there.
    if (is_loose(named) || is_fixture(branch.top) || (on_head && kind_named(branch.top) == Kind::kNeither))
      return false;
    const bool stub = survey_[branch.top].joints <= 2 && (named == Role::kPelvis || named == Role::kCollar);
    return !stub && survey_[branch.top].reach > kShortestLimb * survey_.size;
  }

  void find_limbs() {
    std::vector<Branch> limbs = layout_.branches;
    std::erase_if(limbs, [&](const Branch& branch) { return !may_be_limb(branch); });
    // Wings stand in for arms only on a creature that has none.
    const auto is_wing = [&](const Branch& branch) {
      return name_key(character_.joints[branch.top].name).find("wing") != std::string::npos;
    };
    const auto is_arm = [&](const Branch& branch) { return kind_named(branch.top) == Kind::kArm && !is_wing(branch); };
    if (std::ranges::any_of(limbs, is_arm)) std::erase_if(limbs, is_wing);
    const auto rank = [&](const Branch& branch) {
      return std::pair(level_of(branch.top), (layout_.up + layout_.forward).dot(survey_[branch.top].point));
    };
    std::ranges::stable_sort(limbs, {}, rank);
    int leg_level = kNone;
    for (const Branch& branch : limbs) {
      const int level = level_of(branch.top);
      Kind kind = kind_named(branch.top);
      // An ape's arms reach the ground too, but from above its legs.
      const bool above_legs = leg_level != kNone && level > leg_level && rises(line_[leg_level], line_[level]);
      if (kind == Kind::kNeither)
        kind = (stands(branch.top) || stands(branch.twin)) && !above_legs ? Kind::kLeg : Kind::kArm;
      // Whatever their names, an animal's forelimbs are legs if it stands on them, and a dinosaur's are not.
      if (leg_level != kNone && level > leg_level && !above_legs && stands(branch.top)) kind = Kind::kLeg;
      if (leg_level != kNone && hangs_high(branch)) kind = Kind::kArm;
      if (kind == Kind::kLeg && leg_level == kNone) leg_level = level;

      if (kind == Kind::kArm && kind_named(branch.top) == Kind::kNeither &&
          (is_on_unnamed_head(branch) || is_skirt(branch, limbs)))
        continue;
      (kind == Kind::kLeg ? body_.legs : body_.arms)
          .push_back(divide_limb(survey_, layout_, branch, kind == Kind::kLeg, body_.bones));
    }
    std::ranges::reverse(body_.arms);
  }

  /// Whether the branch hangs from the hips, beside the legs, of a figure that has limbs higher up.
  [[nodiscard]] bool is_skirt(const Branch& branch, const std::vector<Branch>& limbs) const {
    const int level = level_of(branch.top);
    const auto is_leg_beside = [&](const Branch& other) { return level_of(other.top) >= level && stands(other.top); };
    return level < level_of(limbs.back().top) && std::ranges::any_of(limbs, is_leg_beside);
  }

  /// Whether the branch is at the very end of the spine, and lower joints have arms or forelegs already.
  [[nodiscard]] bool is_on_unnamed_head(const Branch& branch) const {
    const int level = level_of(branch.top);
    const auto below = [&](const Limb& limb) { return level_of(limb.upper) < level; };
    const bool has_forelimbs = std::ranges::any_of(body_.arms, below) || body_.legs.size() > 2;
    return body_.head == kNone && has_forelimbs && (level + 1 == count(line_) || survey_[line_[level + 1]].is_end);
  }

  [[nodiscard]] bool rises(int from, int to) const {
    return angle_between(survey_[to].point - survey_[from].point, layout_.up) < kUprightLean;
  }

  [[nodiscard]] int hips_level() const {
    if (!body_.legs.empty()) return level_of(body_.legs.front().upper);
    const auto starts_body = [&](int joint) {
      const Station& station = survey_[joint];
      return !station.hull.empty() || station.children.size() > 1 || station.label.role != Role::kOther;
    };
    const auto found = std::ranges::find_if(line_, starts_body);
    return found == line_.end() || survey_[*found].is_end ? 0 : static_cast<int>(found - line_.begin());
  }

  /// Past the chest, the joint with the most flesh; or with none, the first that forks or else the last.
  [[nodiscard]] int unnamed_head(int chest_level) const {
    int head = kNone;
    for (int level = chest_level + 1; level < count(line_) && !survey_[line_[level]].is_end; ++level) {
      const auto bulk = [&](int joint) { return survey_[joint].hull.empty() ? 0 : survey_[joint].flesh.volume(); };
      if (head == kNone || bulk(line_[level]) >= bulk(head)) head = line_[level];
      if (!survey_.fleshed && survey_[head].children.size() > 1) break;
    }
    return head;
  }

  void find_spine() {
    const int first = hips_level();
    int chest = kNone;
    for (const auto* limbs : {&body_.arms, &body_.legs}) {
      for (const Limb& limb : *limbs) chest = std::max(chest, level_of(limb.upper));
    }
    if (body_.head == kNone && chest != kNone) body_.head = unnamed_head(chest);
    if (body_.head != kNone && level_of(body_.head) <= first) body_.head = kNone;
    int last = body_.head == kNone ? count(line_) - 1 : level_of(body_.head);
    if (last > first && survey_[line_[last]].is_end) --last;
    if (chest <= first && body_.arms.empty()) {
      chest = body_.head == kNone ? last : last - 1;
      while (chest > first && survey_[line_[chest]].label.role == Role::kNeck) --chest;
    }
    chest = std::clamp(chest, first, last);
    body_.spine.assign(line_.begin() + first, line_.begin() + last + 1);
    body_.hips = line_[first];
    body_.chest = line_[chest];
    for (int level = first; level <= last; ++level) {
      Bone& bone = body_.bones[line_[level]];
      bone.role = level <= chest ? Role::kSpine : Role::kNeck;
      bone.next = level < last ? line_[level + 1] : end_of(line_[level]);
    }
    body_.bones[body_.hips].role = Role::kHips;
    if (body_.head != kNone) body_.bones[body_.head].role = Role::kHead;
    const bool standing_trunk = last == first || rises(body_.hips, line_[last]) || rises(body_.hips, body_.chest);
    body_.upright = body_.legs.size() <= 2 && !(body_.legs.empty() && body_.arms.empty()) && standing_trunk;
  }

  [[nodiscard]] int end_of(int joint) const {
    const std::vector<int>& children = survey_[joint].children;
    const auto found = std::ranges::find_if(children, [&](int child) { return survey_[child].is_end; });
    return found == children.end() ? kNone : *found;
  }

  /// What a chain that has no telling name is, by where it grows from.
  [[nodiscard]] Role loose_by_place(int joint) const {
    const std::vector<int> chain = survey_.chain(joint);
    const Role named = survey_[joint].label.role;
    const bool slender = survey_[joint].joints == count(chain);
    if (named != Role::kOther || !slender || count(chain) < 3 || is_fixture(joint)) return Role::kOther;
    const int parent = survey_[joint].parent;
    if (body_.head != kNone && contains(survey_.lineage(parent), body_.head)) {
      // The bones of a face stay within it.
      if (survey_[body_.head].flesh.contains(survey_[chain.back()].tip) ||
          survey_[joint].reach < kShortestLimb * survey_.size)
        return Role::kOther;
      return body_.bones[joint].side == Side::kMiddle ? Role::kHair : Role::kEar;
    }
    const Vec3 way = survey_[chain.back()].tip - survey_[joint].point;
    if (!contains(body_.spine, parent)) return Role::kOther;
    if (body_.upright && angle_between(way, -layout_.up) < kUprightLean) return Role::kCloth;
    if (layout_.forward.dot(way) > 0) return Role::kOther;
    return parent == body_.hips ? Role::kTail : Role::kCloth;
  }

  void find_loose() {
    for (const int joint : survey_.tree(body_.hips)) {
      Bone& bone = body_.bones[joint];
      if (bone.role != Role::kOther) continue;
      const Role named = survey_[joint].label.role;
      const Role inherited = body_.bones[bone.parent].role;
      if (is_loose(inherited) || is_loose(named)) {
        bone.role = is_loose(named) ? named : inherited;
      } else {
        bone.role = loose_by_place(joint);
      }
    }
  }

  /// Frees the hips. Any ancestor that has flesh is part of the pelvis, and comes to hang from them.
  void hang_from_hips() {
    const std::vector<int> above = survey_.lineage(body_.hips);
    const auto pelvis =
        std::ranges::find_if(above, [&](int joint) { return joint == body_.hips || !survey_[joint].hull.empty(); });
    if (pelvis != above.begin()) body_.root = *(pelvis - 1);
    // A root lies on the ground, where a node that only pads the hierarchy may not.
    for (auto joint = above.begin(); joint != pelvis; ++joint) {
      if (name_key(character_.joints[*joint].name).ends_with("root")) body_.root = *joint;
    }
    body_.bones[*pelvis].parent = body_.hips;
    body_.bones[body_.hips].parent = kNone;
    // Flesh that hangs from outside the body would be left behind.
    for (bool grew = true; std::exchange(grew, false);) {
      for (int joint = 0; joint < count(body_.bones); ++joint) {
        const int neighbour = survey_[joint].neighbour;
        if (neighbour == kNone || descends(body_, joint, body_.hips) || !descends(body_, neighbour, body_.hips))
          continue;
        body_.bones[joint].parent = neighbour;
        grew = true;
      }
    }

    std::vector<std::vector<int>> children(body_.bones.size());
    for (int joint = 0; joint < count(body_.bones); ++joint) {
      const int parent = body_.bones[joint].parent;
      (parent == kNone ? body_.order : children[parent]).push_back(joint);
    }
    for (std::size_t next = 0; next < body_.order.size(); ++next) {
      const std::vector<int>& below = children[body_.order[next]];
      body_.order.insert(body_.order.end(), below.begin(), below.end());
    }
    for (int joint = 0; joint < count(body_.bones); ++joint) {
      int& next = body_.bones[joint].next;
      if (next != kNone && body_.bones[next].parent != joint) next = kNone;
    }
  }

  const Character& character_;
  const Survey& survey_;
  const Layout& layout_;
  Body& body_;
  std::vector<int> line_;  ///< From the top of the skeleton to the crown.
};

}  // namespace

void find_anatomy(const Character& character, const Survey& survey, const Layout& layout, Body& body) {
  Anatomist(character, survey, layout, body).run();
}

}  // namespace pegbar::motion
