#include <utility>

#include "core/words.hpp"
#include "motion/body/midline.hpp"

namespace pegbar::motion {
namespace {

int hips_level(const Midline& midline, const Body& body) {
  if (!body.legs.empty()) return midline.level_of(body.legs.front().upper);
  const auto found = std::ranges::find_if(midline.joints, [&](int joint) {
    const Station& station = midline.survey[joint];
    return !station.hull.empty() || station.children.size() > 1 || station.label.role != Role::kOther;
  });
  return found == midline.joints.end() || midline.survey[*found].is_end ? 0 : midline.level_of(*found);
}

/// Past the chest, the joint with the most flesh; or with none, the first that forks or else the last.
int unnamed_head(const Midline& midline, int chest_level) {
  const Survey& survey = midline.survey;
  const auto bulk = [&](int joint) { return survey[joint].hull.empty() ? 0 : survey[joint].flesh.volume(); };
  int head = kNone;
  for (int level = chest_level + 1; level < count(midline.joints); ++level) {
    const int joint = midline.joints[level];
    if (survey[joint].is_end) break;
    if (head == kNone || bulk(joint) >= bulk(head)) head = joint;
    if (!survey.fleshed && survey[head].children.size() > 1) break;
  }
  return head;
}

int end_of(const Survey& survey, int joint) {
  const std::vector<int>& children = survey[joint].children;
  const auto found = std::ranges::find_if(children, [&](int child) { return survey[child].is_end; });
  return found == children.end() ? kNone : *found;
}

/// The level of the highest limb, or kNone.
int shoulder_level(const Midline& midline, const Body& body) {
  int level = kNone;
  for (const auto* limbs : {&body.arms, &body.legs}) {
    for (const Limb& limb : *limbs) level = std::max(level, midline.level_of(limb.upper));
  }
  return level;
}

void find_spine(const Midline& midline, Body& body) {
  const std::vector<int>& line = midline.joints;
  const int first = hips_level(midline, body);
  int chest = shoulder_level(midline, body);
  body.head = midline.named_head == kNone && chest != kNone ? unnamed_head(midline, chest) : midline.named_head;
  if (midline.level_of(body.head) <= first) body.head = kNone;
  int last = body.head == kNone ? count(line) - 1 : midline.level_of(body.head);
  if (last > first && midline.survey[line[last]].is_end) --last;
  if (chest <= first && body.arms.empty()) {
    chest = body.head == kNone ? last : last - 1;
    while (chest > first && midline.survey[line[chest]].label.role == Role::kNeck) --chest;
  }
  chest = std::clamp(chest, first, last);
  body.spine.assign(line.begin() + first, line.begin() + last + 1);
  body.hips = line[first];
  body.chest = line[chest];
  for (int level = first; level <= last; ++level) {
    Bone& bone = body.bones[line[level]];
    bone.role = level <= chest ? Role::kSpine : Role::kNeck;
    bone.next = level < last ? line[level + 1] : end_of(midline.survey, line[level]);
  }
  body.bones[body.hips].role = Role::kHips;
  if (body.head != kNone) body.bones[body.head].role = Role::kHead;
}

bool is_upright(const Midline& midline, const Body& body) {
  if (body.legs.size() > 2 || (body.legs.empty() && body.arms.empty())) return false;
  return body.spine.size() == 1 || midline.rises(body.hips, body.spine.back()) ||
         (body.chest != body.hips && midline.rises(body.hips, body.chest));
}

/// Parts the hips from the root. Any ancestor that has flesh is part of the pelvis, and comes to hang from them.
void free_hips(const Survey& survey, Body& body) {
  const std::vector<int> above = survey.lineage(body.hips);
  const auto pelvis =
      std::ranges::find_if(above, [&](int joint) { return joint == body.hips || !survey[joint].hull.empty(); });
  if (pelvis != above.begin()) body.root = *(pelvis - 1);
  for (auto joint = above.begin(); joint != pelvis; ++joint) {
    if (name_key(body.bones[*joint].name).ends_with("root")) body.root = *joint;
  }
  body.bones[*pelvis].parent = body.hips;
  body.bones[body.hips].parent = kNone;
}

/// Flesh that touches the body but hangs from outside it would be left behind.
void gather_neighbours(const Survey& survey, Body& body) {
  for (bool grew = true; std::exchange(grew, false);) {
    for (int joint = 0; joint < count(body.bones); ++joint) {
      const int neighbour = survey[joint].neighbour;
      if (!descends(body, neighbour, body.hips) || descends(body, joint, body.hips)) continue;
      body.bones[joint].parent = neighbour;
      grew = true;
    }
  }
}

void put_in_order(Body& body) {
  std::vector<std::vector<int>> children(body.bones.size());
  for (int joint = 0; joint < count(body.bones); ++joint) {
    Bone& bone = body.bones[joint];
    (bone.parent == kNone ? body.order : children[bone.parent]).push_back(joint);
    if (bone.next != kNone && body.bones[bone.next].parent != joint) bone.next = kNone;
  }
  for (std::size_t next = 0; next < body.order.size(); ++next) {
    const std::vector<int>& below = children[body.order[next]];
    body.order.insert(body.order.end(), below.begin(), below.end());
  }
}

}  // namespace

void find_anatomy(const Character& character, const Survey& survey, const Layout& layout, Body& body) {
  for (int joint = 0; joint < count(character.joints); ++joint) {
    Bone& bone = body.bones.emplace_back();
    bone.name = character.joints[joint].name;
    bone.parent = survey[joint].parent;
    bone.next = survey[joint].heir;
  }
  for (const Branch& branch : layout.branches) {
    for (const int joint : survey.tree(branch.top)) body.bones[joint].side = branch.side;
  }
  const Midline midline = find_midline(survey, layout);
  find_limbs(midline, body);
  find_spine(midline, body);
  body.upright = is_upright(midline, body);
  find_loose(midline, body);
  free_hips(survey, body);
  gather_neighbours(survey, body);
  put_in_order(body);
}

}  // namespace pegbar::motion
