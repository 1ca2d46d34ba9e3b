#include "motion/lift/figure.hpp"

#include <cmath>

namespace pegbar::motion {
namespace {

constexpr float kShortestStick = 0.004F;  // Of the height; anything less has no direction to speak of.
// Near the picture's plane the least error reads as a large lean, so a stick is allowed this many errors to lie flat.
constexpr float kFlatAllowance = 0.7F;
constexpr float kGuessShare = 0.25F;   // Of its length: how far off a stick is that was filled in.
constexpr float kNearSeconds = 0.08F;  // Long enough to average over, and shorter than a gesture.

/// Whether a joint hardly turns from its parent, so that the parent may be taken to aim its bone.
bool is_stiff(const Body& body, int joint) {
  const Bone& bone = body.bones[joint];
  if (joint == body.hips) return false;
  const bool long_bone = bone.role == Role::kUpperArm || bone.role == Role::kForearm || bone.role == Role::kThigh ||
                         bone.role == Role::kShin;
  return bone.role == Role::kPelvis || (long_bone && body.bones[bone.parent].role == bone.role);
}

Stick stick_between(const Figure& figure, int from, int to) {
  Stick stick{.from = from, .to = to, .owner = from};
  float longest = 0;
  for (int joint = to; joint != from; joint = figure.body.bones[joint].parent) {
    stick.rest += figure.offsets[joint];
    if (figure.offsets[joint].norm() > longest) {
      longest = figure.offsets[joint].norm();
      stick.owner = figure.body.bones[joint].parent;
    }
  }
  while (is_stiff(figure.body, stick.owner)) stick.owner = figure.body.bones[stick.owner].parent;
  return stick;
}

}  // namespace

Figure make_figure(const Body& body, const Sighting& sighting, std::vector<Vec3> offsets, float height, float slack) {
  Figure figure{body, sighting, std::move(offsets), height, slack * height, {}, false};
  for (const int joint : body.order) {
    if (joint == body.hips || !sighting.shows(joint)) continue;
    const Stick stick = stick_between(figure, seen_above(body, sighting, joint), joint);
    if (stick.rest.norm() > kShortestStick * height) figure.sticks.push_back(stick);
  }
  return figure;
}

Vec2 in_picture(const Figure& figure, const Stick& stick, int frame) {
  return figure.sighting.trails[stick.to].smooth[frame] - figure.sighting.trails[stick.from].smooth[frame];
}

float length_error(const Figure& figure) {
  return std::sqrt(2 * square(figure.sighting.blur) + square(figure.slack));
}

float guesswork(const Figure& figure, const Stick& stick, int frame) {
  const std::vector<Trail>& trails = figure.sighting.trails;
  return (1 - std::min(trails[stick.to].trust[frame], trails[stick.from].trust[frame])) * kGuessShare *
         stick.rest.norm();
}

Depth depth_of(const Figure& figure, const Stick& stick, int frame) {
  const float length = stick.rest.norm();
  const float seen = in_picture(figure, stick, frame).norm();
  const float error = length_error(figure);
  const auto depth_at = [&](float across) { return std::sqrt(std::max(square(length) - square(across), 0.0F)); };
  const float doubt = (depth_at(std::max(std::min(seen, length) - error, 0.0F)) - depth_at(seen + error)) / 2;
  return {depth_at(seen + kFlatAllowance * error * seen / length), doubt + guesswork(figure, stick, frame)};
}

std::vector<float> unrest_of(const Figure& figure, const Stick& stick, Span span, int order) {
  const std::vector<float> taps = order == 2 ? std::vector<float>{1, -2, 1} : std::vector<float>{-1, 3, -3, 1};
  const int last_start = figure.sighting.frames - count(taps);
  std::vector<float> squares(span.size());
  for (int frame = span.first; frame < span.end && last_start >= 0; ++frame) {
    const int start = std::clamp(frame - count(taps) / 2, 0, last_start);
    Vec2 sum = Vec2::Zero();
    for (int tap = 0; tap < count(taps); ++tap) sum += taps[tap] * in_picture(figure, stick, start + tap);
    squares[frame - span.first] = sum.squaredNorm() / 2;
  }
  return mean_nearby(squares, std::max(kNearSeconds * figure.sighting.rate, 1.5F));
}

std::vector<int> steering_joints(const Figure& figure) {
  const Body& body = figure.body;
  std::vector<bool> steers(body.bones.size());
  steers[body.hips] = true;
  for (const Stick& stick : figure.sticks) {
    for (int joint = body.bones[stick.to].parent; !steers[joint]; joint = body.bones[joint].parent)
      steers[joint] = true;
  }
  std::vector<int> joints = body.order;
  std::erase_if(joints, [&](int joint) { return !steers[joint]; });
  return joints;
}

std::vector<Vec3> points_of(const Figure& figure, const std::vector<Quat>& turns) {
  std::vector<Vec3> points(turns.size(), Vec3::Zero());
  for (const int joint : figure.body.order) {
    const int parent = figure.body.bones[joint].parent;
    if (parent != kNone) points[joint] = points[parent] + turns[parent] * figure.offsets[joint];
  }
  const Vec3 hips = points[figure.body.hips];
  for (Vec3& point : points) point -= hips;
  return points;
}

}  // namespace pegbar::motion
