#include "motion/acting/gait.hpp"

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "rig/pose.hpp"

namespace pegbar::motion {
namespace {

// Of a skeleton's size.
constexpr float kSamePose = 0.02F;
constexpr float kTravels = 0.05F;
constexpr float kLeavesItsPlace = 0.2F;  // More than a lean or a bow moves it.

std::vector<Vec3> joints_at(const Character& character, const Clip& clip, float seconds) {
  const std::vector<Affine> world = rig::world_transforms(character, rig::sample(character, clip, seconds));
  return mapped(world, [](const Affine& joint) -> Vec3 { return joint.translation(); });
}

/// How far a clip goes if it ends as it starts, from the way that each joint goes. The root and controls may stay
/// behind.
std::optional<Vec3> stride_of(const std::vector<Vec3>& ways, float size) {
  Vec3 stride = Vec3::Zero();
  for (const Vec3& way : ways) {
    if (way.norm() > stride.norm()) stride = way;
  }
  if (stride.norm() <= kTravels * size) return Vec3::Zero();
  stride.y() = 0;
  int along = 0;
  for (const Vec3& way : ways) {
    if ((way - stride).norm() < kSamePose * size) {
      ++along;
    } else if (way.norm() > kSamePose * size) {
      return std::nullopt;
    }
  }
  return 2 * along > count(ways) ? std::optional(stride) : std::nullopt;
}

}  // namespace

Gait::Gait(const Character& character, const Clip& clip) : character_(&character), clip_(&clip) {
  const float seconds = rig::duration(clip);
  const std::vector<Vec3> first = joints_at(character, clip, 0);
  std::vector<Vec3> ways = joints_at(character, clip, seconds);
  Box3 box;
  for (int joint = 0; joint < count(first); ++joint) {
    box.extend(first[joint]);
    ways[joint] -= first[joint];
  }
  const float size = first.empty() ? 0 : box.diagonal().norm();
  if (const std::optional<Vec3> stride = stride_of(ways, size)) {
    is_cycle_ = true;
    if (seconds > 0) speed_ = *stride / seconds;
    return;
  }
  const std::vector<float> distances = mapped(ways, [](const Vec3& way) { return on_ground(way).norm(); });
  const float usual = quantile(distances, 0.35F);
  if (usual <= kLeavesItsPlace * size) return;
  leader_ =
      static_cast<int>(std::ranges::find_if(distances, [&](float far) { return far > usual / 2; }) - distances.begin());
  start_ = first[leader_];
}

Vec3 Gait::gone(float seconds) const {
  return leader_ == kNone ? Vec3(seconds * speed_)
                          : on_ground(joints_at(*character_, *clip_, seconds)[leader_] - start_);
}

}  // namespace pegbar::motion
