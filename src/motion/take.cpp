#include "motion/take.hpp"

#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "rig/frames.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"

namespace pegbar::motion {
namespace {

// Less than this is rounding, and earns no track: a share of the height, and of a quaternion's length.
constexpr float kUnseenShift = 5e-5F;
constexpr float kUnseenTurn = 1e-5F;

Track new_track(Channel channel, int joint, const Take& take) {
  Track track{channel, joint, Interpolation::kLinear, std::vector<float>(take.frames.size()), {}};
  for (int frame = 0; frame < count(take.frames); ++frame) track.times[frame] = static_cast<float>(frame) / take.rate;
  return track;
}

}  // namespace

Take to_take(const Character& character, const Body& body, const Clip& clip) {
  const rig::Frames frames = rig::frames_of(clip);
  Take take;
  take.rate = static_cast<float>(1 / frames.step);
  take.frames.resize(frames.count);
  parallel_for(frames.count, [&](int frame) {
    const rig::Pose pose = rig::sample(character, clip, frames.time(frame));
    take.frames[frame] = to_stance(body, rig::world_transforms(character, pose));
  });
  return take;
}

std::vector<Transform> to_transforms(const Character& character, const Body& body, const Stance& stance) {
  std::vector<Transform> locals(character.joints.size());
  std::vector<Affine> world(character.joints.size());
  for (int index = 0; index < count(locals); ++index) {
    const Joint& joint = character.joints[index];
    const Affine parent = joint.parent == kNone ? Affine::Identity() : world[joint.parent];
    const Affine inverse = parent.inverse();
    Transform& local = locals[index] = joint.rest;
    // Joints that were added after the body was studied ride along, as do those under one that is scaled to nothing.
    if (index < count(body.bones) && inverse.matrix().allFinite()) {
      const Eigen::Matrix3f axes = inverse.linear() * (stance.turns[index] * body.bones[index].axes);
      const Eigen::Matrix3f unturned = rig::to_affine({.scale = local.scale, .shear = local.shear}).linear();
      if (std::isnormal(unturned.determinant())) local.rotation = rotation_of(axes * unturned.inverse());
      if ((parent * local.translation - stance.points[index]).norm() > kUnseenShift * body.height) {
        local.translation = inverse * stance.points[index];
      }
    }
    world[index] = parent * rig::to_affine(local);
  }
  return locals;
}

Clip to_clip(const Character& character, const Body& body, const Take& take, std::string name) {
  std::vector<std::vector<Transform>> poses(take.frames.size());
  parallel_for(count(poses), [&](int frame) { poses[frame] = to_transforms(character, body, take.frames[frame]); });
  Clip clip{std::move(name), {}};
  for (int joint = 0; joint < count(body.bones); ++joint) {
    const Transform& rest = character.joints[joint].rest;
    Track shifts = new_track(Channel::kTranslation, joint, take);
    Track turns = new_track(Channel::kRotation, joint, take);
    bool shifted = joint == body.hips;
    bool turned = joint == body.hips;
    Vec4 turn = rest.rotation.normalized().coeffs();
    const Vec4 at_rest = turn;
    for (const std::vector<Transform>& pose : poses) {
      const Transform& local = pose[joint];
      turn = std::copysign(1.0F, turn.dot(local.rotation.coeffs())) * local.rotation.coeffs();
      shifts.values.insert(shifts.values.end(), local.translation.begin(), local.translation.end());
      turns.values.insert(turns.values.end(), turn.begin(), turn.end());
      shifted = shifted || local.translation != rest.translation;
      turned = turned || (turn - at_rest).norm() > kUnseenTurn;
    }
    if (shifted) clip.tracks.push_back(std::move(shifts));
    if (turned) clip.tracks.push_back(std::move(turns));
  }
  return clip;
}

}  // namespace pegbar::motion
