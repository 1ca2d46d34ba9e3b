#include "motion/body/midline.hpp"

namespace pegbar::motion {
namespace {

/// What a chain that has no telling name is, by where it grows from.
Role role_by_place(const Midline& midline, const Body& body, int top) {
  const Survey& survey = midline.survey;
  const std::vector<int> chain = survey.chain(top);
  const bool slender = survey[top].joints == count(chain) && count(chain) >= 3;
  if (survey[top].label.role != Role::kOther || !slender || midline.is_fixture(top)) return Role::kOther;
  const int parent = survey[top].parent;
  const Vec3 tip = survey[chain.back()].tip;
  if (midline.is_under(parent, body.head)) {
    const bool in_face = survey[body.head].flesh.contains(tip) || survey[top].reach < kShortestLimb * survey.size;
    if (in_face) return Role::kOther;
    return body.bones[top].side == Side::kMiddle ? Role::kHair : Role::kEar;
  }
  if (!std::ranges::contains(body.spine, parent)) return Role::kOther;
  if (body.upright && midline.is_upward(survey[top].point - tip)) return Role::kCloth;
  if (midline.layout.forward.dot(tip - survey[top].point) > 0) return Role::kOther;
  return parent == body.hips ? Role::kTail : Role::kCloth;
}

}  // namespace

void find_loose(const Midline& midline, Body& body) {
  for (const int joint : midline.survey.tree(body.hips)) {
    Bone& bone = body.bones[joint];
    if (bone.role != Role::kOther) continue;
    const Role named = midline.survey[joint].label.role;
    const Role inherited = body.bones[bone.parent].role;
    if (is_loose(inherited) || is_loose(named)) {
      bone.role = is_loose(named) ? named : inherited;
    } else {
      bone.role = role_by_place(midline, body, joint);
    }
  }
}

}  // namespace pegbar::motion
