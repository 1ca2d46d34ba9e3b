#pragma once

#include "render/camera.hpp"

namespace pegbar::render {

/// Faint tiles that are fixed to the ground, against which the eye can judge a moving camera and planted feet. They
/// fade with distance from under the camera's target. A level camera sees their edge. `size` is the character's.
void draw_floor(float ground_height, float size, const Camera& camera, Image& canvas);

}  // namespace pegbar::render
