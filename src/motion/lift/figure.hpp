#pragma once

#include <vector>

#include "motion/lift/trails.hpp"

namespace pegbar::motion {

/// The line from a joint that is seen to the nearest seen one above it. Its length in the picture says how far it
/// leans out of the picture, but not whether toward the camera or away.
struct Stick {
  int from = kNone;
  int to = kNone;
  int owner = kNone;         ///< The joint whose turn aims it.
  Vec3 rest = Vec3::Zero();  ///< In the neutral stance.
};

/// A body at the size and with the proportions that it has in the picture. Lengths are in the sighting's unit.
struct Figure {
  const Body& body;
  const Sighting& sighting;
  std::vector<Vec3> offsets;  ///< In place of the bones' own.
  float height = 1;
  float slack = 0;  ///< How far a joint may lie from its point because the body is not quite the one that was seen.
  std::vector<Stick> sticks;
  bool tailored = false;  ///< Its proportions are not the body's.
};

/// `slack` is a share of the height.
Figure make_figure(const Body& body, const Sighting& sighting, std::vector<Vec3> offsets, float height, float slack);

/// A stick as it lies in the picture, without jitter.
Vec2 in_picture(const Figure& figure, const Stick& stick, int frame);

/// The standard deviation of a stick's length in the picture.
float length_error(const Figure& figure);

/// How much further off a stick may be in a frame for want of a point: 0 where both of its ends are seen.
float guesswork(const Figure& figure, const Stick& stick, int frame);

/// How much nearer or farther one end of a stick is than the other.
struct Depth {
  float size = 0;
  float doubt = 0;  ///< Its standard deviation.
};

Depth depth_of(const Figure& figure, const Stick& stick, int frame);

/// The frames from `first` up to, but not with, `end`.
struct Span {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
};

/// The mean square, near each frame, of a stick's second or third difference in the picture, on one axis.
std::vector<float> unrest_of(const Figure& figure, const Stick& stick, Span span, int order);

/// For each frame, each joint's turn in the camera's space: x to the right, y up, z toward the camera.
using Turns = std::vector<std::vector<Quat>>;

/// The joints that move a point that is seen, each after its parent.
std::vector<int> steering_joints(const Figure& figure);

/// Each joint's place from the hips, for turns of them all.
std::vector<Vec3> points_of(const Figure& figure, const std::vector<Quat>& turns);

}  // namespace pegbar::motion
