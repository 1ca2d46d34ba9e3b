#pragma once

#include "rig/pose.hpp"

namespace pegbar::render {

inline constexpr int kFramesPerSecond = 24;

/// What happens on each frame of a film. Frames count from 1, and may go on past the last.
class Timing {
 public:
  /// The clip may be null. Throws InputError if it is past the limit.
  Timing(const Clip* clip, bool turntable);

  /// The whole clip, or one turn during which the clip repeats a whole number of times.
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool is_animated() const { return clip_ != nullptr; }
  [[nodiscard]] bool is_turning() const { return turntable_; }

  /// How far the turntable has gone, in degrees.
  [[nodiscard]] float turn(int frame) const;

  /// Frames from the clip's start to its last key.
  [[nodiscard]] int period() const { return period_; }
  /// How many frames into the clip a frame is. Off a turntable, the clip's end holds.
  [[nodiscard]] int elapsed(int frame) const;

  [[nodiscard]] rig::Pose pose_after(const Character& character, int elapsed) const;
  /// Off a turntable, the clip's last pose holds.
  [[nodiscard]] rig::Pose pose(const Character& character, int frame) const;

 private:
  const Clip* clip_;
  bool turntable_;
  int period_ = 0;
  int frames_ = 1;
};

}  // namespace pegbar::render
