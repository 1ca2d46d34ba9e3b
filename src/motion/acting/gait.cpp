#include "motion/acting/gait.hpp"

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

// Of a skeleton's size.
constexpr float kSameJoint = 0.02F;
constexpr float kTravels = 0.05F;
constexpr float kLeavesItsPlace = 0.2F;  // More than a lean or a bow moves it.

std::vector<Vec3> joints_at(const Character& character, const Clip& clip, float seconds) {
  const std::vector<Affine> world = rig::world_transforms(character, rig::sample(character, clip, seconds));
  return mapped(world, [](const Affine& joint) -> Vec3 { return joint.translation(); });
}

/// Of the meshes that its parts show at rest.
std::vector<Vec3> vertices_at(const Character& character, const Clip& clip, float seconds) {
  const rig::Pose pose = rig::sample(character, clip, seconds);
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Vec3> points;
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    if (!part.visible || part.mask_end != kNone) continue;
    for (const Mesh& mesh : part.alternates[part.shown].meshes)
      points.append_range(rig::deform(character, part, mesh, pose.parts[index], world).points);
  }
  return points;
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
    if ((way - stride).norm() < kSameJoint * size) {
      ++along;
    } else if (way.norm() > kSameJoint * size) {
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

Vec3 Gait::tread_speed() const {
  constexpr int kSteps = 48;
  constexpr float kDown = 0.6F;  // Of the time, a foot is on the ground even in a run, if only just.
  const float step = rig::duration(*clip_) / kSteps;
  std::vector<std::vector<Vec3>> frames(kSteps + 1);
  for (int frame = 0; frame <= kSteps; ++frame)
    frames[frame] = vertices_at(*character_, *clip_, static_cast<float>(frame) * step);
  std::vector<Box3> roamed(frames[0].size());
  float widest = 0;
  for (const std::vector<Vec3>& points : frames) {
    for (int vertex = 0; vertex < count(points); ++vertex)
      widest = std::max(widest, roamed[vertex].extend(points[vertex]).sizes().x());
  }
  std::vector<Vec2> soles;  // Height and speed.
  for (int frame = 0; frame < kSteps && widest > 0; ++frame) {
    Vec2 sole(std::numeric_limits<float>::max(), 0);
    for (int vertex = 0; vertex < count(roamed); ++vertex) {
      const Vec3& point = frames[frame][vertex];
      // What hardly moves is a shadow or a tail, and no foot.
      if (roamed[vertex].sizes().x() > widest / 4 && point.y() < sole.x())
        sole = {point.y(), (point - frames[frame + 1][vertex]).x() / step};
    }
    soles.push_back(sole);
  }
  std::ranges::sort(soles, {}, [](const Vec2& sole) { return sole.x(); });
  soles.resize(static_cast<std::size_t>(kDown * static_cast<float>(soles.size())));
  return median(mapped(soles, [](const Vec2& sole) { return sole.y(); })) * Vec3::UnitX();
}

Vec3 Gait::gone(float seconds) const {
  return leader_ == kNone ? Vec3(seconds * speed_)
                          : on_ground(joints_at(*character_, *clip_, seconds)[leader_] - start_);
}

}  // namespace pegbar::motion
