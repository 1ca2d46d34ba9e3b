#pragma once

#include "render/camera.hpp"
#include "render/dolly.hpp"

namespace pegbar::render {

/// The room that a character takes over a whole film.
struct Extent {
  Dolly dolly;
  Box3 box;          ///< As seen from the dolly.
  float ground = 0;  ///< Its height.
  float size = 0;    ///< The longest side of any one pose's box, in metres.
};

enum class Tracking : std::uint8_t { kIfFar, kFollow, kStill };

/// Throws InputError if there is nothing to see.
Extent measure_extent(const Character& character, const Timing& timing, Tracking tracking);

enum class Lens : std::uint8_t { kPerspective, kOrthographic };

/// Given the canvas and the angles in `camera`, aims it so that the character and the ground under it are in view
/// on every frame, once the dolly's place is added to its target.
Camera frame_film(const Character& character, const Timing& timing, const Extent& extent, Camera camera, Lens lens);

}  // namespace pegbar::render
