#include "ops/capture_space.hpp"

#include <cmath>

#include "motion/body/body.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

constexpr std::array kUnits = {1.0F, 0.01F, 0.001F, 0.0254F};
// Metres: from a child to the tallest adult, and an ordinary one.
constexpr float kShortest = 0.95F;
constexpr float kTallest = 2.3F;
constexpr float kOrdinary = 1.7F;

float unit_for(float height) {
  for (const float unit : kUnits) {
    if (height * unit >= kShortest && height * unit <= kTallest) return unit;
  }
  return std::isnormal(kOrdinary / height) ? kOrdinary / height : 1;
}

/// Gives each root a key for whatever the clip left to its rest, so that the two can move apart.
void key_roots(const Character& skeleton, Clip& clip) {
  const float start = clip.tracks.empty() || clip.tracks[0].times.empty() ? 0 : clip.tracks[0].times[0];
  const auto hold = [&](int root, Channel channel, std::span<const float> value) {
    const auto drives = [&](const Track& track) { return track.target == root && track.channel == channel; };
    if (std::ranges::any_of(clip.tracks, drives)) return;
    clip.tracks.push_back({channel, root, Interpolation::kStep, {start}, {value.begin(), value.end()}});
  };
  for (int root = 0; root < count(skeleton.joints); ++root) {
    const Joint& joint = skeleton.joints[root];
    if (joint.parent != kNone) continue;
    hold(root, Channel::kTranslation, {joint.rest.translation.data(), 3});
    hold(root, Channel::kRotation, {joint.rest.rotation.coeffs().data(), 4});
  }
}

void turn_clip(const Character& skeleton, const Quat& turn, Clip& clip) {
  key_roots(skeleton, clip);
  for (Track& track : clip.tracks) {
    if (track.channel > Channel::kRotation || skeleton.joints[track.target].parent != kNone) continue;
    const bool moves = track.channel == Channel::kTranslation;
    for (std::size_t i = 0; i < track.values.size(); i += moves ? 3 : 4) {
      float* const value = &track.values[i];
      if (moves) {
        std::ranges::copy(Vec3(turn * Vec3(value)), value);
      } else {
        std::ranges::copy(Vec4((turn * Quat(value)).coeffs()), value);
      }
    }
  }
}

/// Turns it, then shifts it.
void move_rest(const Quat& turn, const Vec3& shift, Character& skeleton) {
  for (Joint& joint : skeleton.joints) {
    if (joint.parent != kNone) continue;
    joint.rest.translation = turn * joint.rest.translation + shift;
    joint.rest.rotation = turn * joint.rest.rotation;
  }
}

void resize(float factor, Character& skeleton) {
  for (Joint& joint : skeleton.joints) joint.rest.translation *= factor;
  for (Clip& clip : skeleton.clips) {
    for (Track& track : clip.tracks) {
      if (track.channel != Channel::kTranslation) continue;
      for (float& value : track.values) value *= factor;
    }
  }
}

bool is_captured(const Clip& clip, const Character& captured) {
  return !captured.clips.empty() &&
         std::ranges::equal(clip.tracks, captured.clips[0].tracks, {}, &Track::values, &Track::values);
}

bool rests_as_captured(const Character& skeleton, const Character& captured) {
  const auto same = [](const Joint& one, const Joint& other) { return one.rest.rotation == other.rest.rotation; };
  return std::ranges::mismatch(captured.joints, skeleton.joints, same).in1 == captured.joints.end();
}

Skin skin_of_all(const Character& skeleton) {
  Skin skin;
  for (const Affine& world : rig::world_transforms(skeleton, rig::rest_pose(skeleton))) {
    skin.joints.push_back(count(skin.joints));
    skin.inverse_binds.push_back(world.inverse());
  }
  return skin;
}

}  // namespace

formats::CaptureSpace gltf_space_for(const Character& skeleton) {
  const motion::Body body = motion::study_body(skeleton);
  const float unit = unit_for(body.height);
  return {body.to_y_up, unit, -motion::lowest_point(body, body.rest) * unit};
}

void enter_gltf_space(const formats::CaptureSpace& space, Character& skeleton) {
  resize(space.metres_per_unit, skeleton);
  for (Clip& clip : skeleton.clips) turn_clip(skeleton, space.to_y_up, clip);
  move_rest(space.to_y_up, {0, space.lift, 0}, skeleton);
}

void leave_gltf_space(const formats::CaptureSpace& space, Character& skeleton) {
  const Quat back = space.to_y_up.conjugate();
  for (Clip& clip : skeleton.clips) turn_clip(skeleton, back, clip);
  move_rest(back, back * Vec3(0, -space.lift, 0), skeleton);
  resize(1 / space.metres_per_unit, skeleton);
}

Bytes encode_capture(Character skeleton, const Character& captured) {
  formats::CaptureSpace space = gltf_space_for(captured);
  const auto is_own = [&](const Clip& clip) { return is_captured(clip, captured); };
  const bool rests_as_read = rests_as_captured(skeleton, captured);
  if (!rests_as_read || !std::ranges::all_of(skeleton.clips, is_own)) {
    const Quat turn = std::exchange(space.to_y_up, Quat::Identity());
    // The captured clip's roots must not take after a rest that has been posed.
    for (Clip& clip : skeleton.clips) {
      is_own(clip) ? turn_clip(captured, turn, clip) : key_roots(skeleton, clip);
    }
    if (rests_as_read) move_rest(turn, Vec3::Zero(), skeleton);
  }
  enter_gltf_space(space, skeleton);
  skeleton.skins = {skin_of_all(skeleton)};
  return formats::encode_glb(skeleton, space);
}

}  // namespace pegbar::ops
