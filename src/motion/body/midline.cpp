#include "motion/body/midline.hpp"

#include "core/rotation.hpp"

namespace pegbar::motion {
namespace {

constexpr float kUprightLean = radians(40);

}  // namespace

int Midline::level_of(int joint) const {
  const std::vector<int> lineage = survey.lineage(joint);
  return static_cast<int>(std::ranges::mismatch(lineage, joints).in1 - lineage.begin()) - 1;
}

bool Midline::is_upward(const Vec3& way) const {
  return angle_between(way, layout.up) < kUprightLean;
}

bool Midline::is_fixture(int joint) const {
  const std::vector<int> lineage = survey.lineage(joint);
  return std::any_of(lineage.begin() + level_of(joint) + 1, lineage.end(),
                     [&](int one) { return survey[one].is_fixture; });
}

bool Midline::is_under(int joint, int ancestor) const {
  return std::ranges::contains(survey.lineage(joint), ancestor);
}

Midline find_midline(const Survey& survey, const Layout& layout) {
  const Vec3 headward = layout.up + 0.6F * layout.forward;
  const auto role_of = [&](int joint) { return survey[joint].label.role; };
  const auto merit = [&](int joint) {
    const float by_name = role_of(joint) == Role::kHead ? 2.0F : -2.0F * static_cast<float>(is_loose(role_of(joint)));
    return std::pair(survey.extent(joint, headward) / survey.size + by_name, joint);
  };
  Midline midline{survey, layout, survey.lineage(*std::ranges::max_element(layout.middle, {}, merit))};
  const auto head = std::ranges::find(midline.joints, Role::kHead, role_of);
  if (head != midline.joints.end()) midline.named_head = *head;
  return midline;
}

}  // namespace pegbar::motion
