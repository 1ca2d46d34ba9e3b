#pragma once

#include "model/cutout.hpp"

namespace pegbar::cutout {

struct SlotState {
  int shown = kNone;
  int order = 0;  ///< Among all the slots, nested ones too.
  Vec4 colour;    ///< sRGB, with its attachment's and its hosts'.
};

/// A rig at one time, with its constraints applied.
struct Moment {
  std::vector<float> dials;
  std::vector<Affine2> bones;  ///< In the world.
  std::vector<SlotState> slots;

  [[nodiscard]] std::vector<Point2> vertices(const Attachment& attachment) const;
};

/// An animation with no timelines gives the setup pose.
Moment moment_of(const Rig& rig, const Animation& animation, float seconds);

/// The times at which to sample an animation, so that straight lines between the samples play it: a steady beat, every
/// key, and an instant before each jump. Throws InputError past the limit on frames.
std::vector<float> sample_times(const Animation& animation);

}  // namespace pegbar::cutout
