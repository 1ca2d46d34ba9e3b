#include "render/stage/playback.hpp"

#include "core/lists.hpp"

namespace pegbar::render {
namespace {

constexpr float kSamePose = 0.02F;  // Of a skeleton's size.
constexpr float kTravels = 0.05F;   // Likewise.

std::vector<Vec3> joints_at(const Character& character, const Clip& clip, float seconds) {
  const std::vector<Affine> world = rig::world_transforms(character, rig::sample(character, clip, seconds));
  return mapped(world, [](const Affine& joint) -> Vec3 { return joint.translation(); });
}

/// How far a clip goes if it ends as it starts. The root and controls may stay behind.
std::optional<Vec3> stride_of(const Character& character, const Clip& clip) {
  const std::vector<Vec3> first = joints_at(character, clip, 0);
  const std::vector<Vec3> last = joints_at(character, clip, rig::duration(clip));
  Box3 box;
  Vec3 stride = Vec3::Zero();
  for (int joint = 0; joint < count(first); ++joint) {
    box.extend(first[joint]);
    if ((last[joint] - first[joint]).norm() > stride.norm()) stride = last[joint] - first[joint];
  }
  const float size = box.diagonal().norm();
  if (stride.norm() <= kTravels * size) return Vec3::Zero();
  stride.y() = 0;
  int along = 0;
  for (int joint = 0; joint < count(first); ++joint) {
    const Vec3 way = last[joint] - first[joint];
    if ((way - stride).norm() < kSamePose * size) {
      ++along;
    } else if (way.norm() > kSamePose * size) {
      return std::nullopt;
    }
  }
  return 2 * along > count(first) ? std::optional(stride) : std::nullopt;
}

}  // namespace

Playback::Playback(const Character& character, const std::vector<ClipCue>& cues, const std::vector<const Clip*>& clips,
                   double rate)
    : character_(&character) {
  for (int index = 0; index < count(cues); ++index) {
    const ClipCue& cue = cues[index];
    const std::optional<Vec3> stride = stride_of(character, *clips[index]);
    Played next{clips[index],
                cue.start,
                cue.speed / rate,
                rig::duration(*clips[index]),
                cue.loop.value_or(stride.has_value()),
                stride.value_or(Vec3::Zero())};
    if (!played_.empty()) {
      const Played& last = played_.back();
      const double cycles = last.length > 0 ? (cue.start - last.start) * last.pace / last.length : 0;
      next.shift = last.shift + last.stride * static_cast<float>(last.loops ? cycles : std::min(cycles, 1.0));
    }
    played_.push_back(next);
  }
}

Playback::Moment Playback::play(const Played& played, int frame) const {
  // A frame that falls on a key must not fall just short of it.
  const double elapsed = std::max(frame - played.start, 0) * played.pace + 1e-6;
  const double cycles = played.loops && played.length > 0 ? std::floor(elapsed / played.length) : 0;
  return {rig::sample(*character_, *played.clip, static_cast<float>(elapsed - cycles * played.length)),
          played.shift + played.stride * static_cast<float>(cycles)};
}

Playback::Moment Playback::at(int frame) const {
  if (played_.empty()) return {rig::rest_pose(*character_)};
  const auto next = std::ranges::upper_bound(played_, frame, {}, &Played::start);
  return play(next == played_.begin() ? *next : next[-1], frame);
}

double Playback::end() const {
  if (played_.empty()) return 1;
  const Played& last = played_.back();
  return last.start + (last.pace > 0 ? std::round(last.length / last.pace) : 0);
}

}  // namespace pegbar::render
