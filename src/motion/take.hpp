#pragma once

#include <string>
#include <vector>

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// Motion as a stance for each frame, which is the form that every method here works on.
struct Take {
  float rate = 24;     ///< Frames a second.
  bool loops = false;  ///< The last frame is the first again, moved by `travel`.
  Vec3 travel = Vec3::Zero();
  std::vector<Stance> frames;

  /// The number of frames nearest to a time.
  [[nodiscard]] int frames_in(float seconds) const { return static_cast<int>(std::lround(seconds * rate)); }
};

/// A clip of the character that `body` was studied from, at the rate of its own keys where they are even.
/// Throws InputError if it is past the limit on frames.
Take to_take(const Character& character, const Body& body, const Clip& clip);

/// The joints' own transforms that give a stance. Stretches are left out.
std::vector<Transform> to_transforms(const Character& character, const Body& body, const Stance& stance);

/// Tracks for the joints that leave their rest. Stretches are left out.
Clip to_clip(const Character& character, const Body& body, const Take& take, std::string name);

}  // namespace pegbar::motion
