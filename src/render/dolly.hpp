#pragma once

#include <vector>

#include "render/timing.hpp"

namespace pegbar::render {

/// The way that a camera takes over the ground to keep up with a character, without its sway or its stumbles.
class Dolly {
 public:
  /// One that holds still.
  Dolly() = default;
  Dolly(const Character& character, const Timing& timing);

  [[nodiscard]] bool moves() const { return !centres_.empty(); }
  /// The longest side of the ground that the character's middle crosses, in metres.
  [[nodiscard]] float travel() const;
  /// Where it is that many frames into the clip, at y = 0.
  [[nodiscard]] Vec3 at(int elapsed) const;

 private:
  int period_ = 0;
  int stride_ = 1;             ///< Frames between centres.
  std::vector<Vec3> centres_;  ///< Of the character's box, at y = 0.
};

}  // namespace pegbar::render
