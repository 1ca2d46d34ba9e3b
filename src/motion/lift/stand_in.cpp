#include "motion/lift/stand_in.hpp"

#include <algorithm>

namespace pegbar::motion {
namespace {

/// Lengths are shares of the height, from Drillis and Contini's tables.
Character average_person() {
  Character person;
  const auto add = [&](const std::string& name, int parent, const Vec3& offset) {
    person.joints.push_back({name, parent, {.translation = offset}});
    return count(person.joints) - 1;
  };
  const int hips = add("hips", kNone, {0, 0.53F, 0});
  const int waist = add("waist", add("spine", hips, Vec3::Zero()), {0, 0.145F, 0});
  const int chest = add("chest", waist, {0, 0.143F, 0});
  const int head = add("head", add("neck", chest, Vec3::Zero()), {0, 0.085F, 0});
  add("head_end", head, {0, 0.097F, 0});
  add("nose", head, {0, 0.02F, 0.065F});
  for (const auto& [side, x] : {std::pair<std::string, float>("left_", 1), {"right_", -1}}) {
    add(side + "cheek", head, {0.045F * x, 0.025F, 0});
    const int shoulder = add(side + "shoulder", add(side + "collar", chest, Vec3::Zero()), {0.11F * x, 0, 0});
    const int wrist = add(side + "wrist", add(side + "elbow", shoulder, {0.175F * x, 0, 0}), {0.146F * x, 0, 0});
    add(side + "wrist_end", wrist, {0.06F * x, 0, 0});
    const int knee = add(side + "knee", add(side + "hip", hips, {0.055F * x, 0, 0}), {0, -0.245F, 0});
    const int toe = add(side + "toe", add(side + "ankle", knee, {0, -0.246F, 0}), {0, -0.039F, 0.085F});
    add(side + "toe_end", toe, {0, 0, 0.035F});
  }
  return person;
}

}  // namespace

const Body& stand_in() {
  static const Body body = study_body(average_person());
  return body;
}

int joint_named(const Body& body, const std::string& name) {
  const auto found = std::ranges::find(body.bones, name, &Bone::name);
  return found == body.bones.end() ? kNone : static_cast<int>(found - body.bones.begin());
}

Body reshaped(Body body, const std::vector<Vec3>& offsets) {
  const auto crown = [&] { return neutral_stance(body).points[body.spine.back()].y(); };
  const float above_crown = body.height - crown();
  for (int joint = 0; joint < count(body.bones); ++joint) {
    Bone& bone = body.bones[joint];
    if (bone.parent != kNone) bone.offset = offsets[joint];
    if (bone.next != kNone) bone.span = offsets[bone.next];
  }
  body.bones[body.hips].offset.y() -= lowest_point(body, neutral_stance(body));
  body.height = std::max(crown() + above_crown, body.height / 4);
  place_joints(body, body.rest);
  shift_body(body, body.rest, (body.ground - lowest_point(body, body.rest)) * Vec3::UnitY());
  return body;
}

}  // namespace pegbar::motion
