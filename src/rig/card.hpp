#pragma once

#include "core/plane.hpp"
#include "model/character.hpp"

namespace pegbar::rig {

/// Adds an unlit material that shows a picture, and gives its index. Its texture is `box`, which is on the picture's
/// canvas and has a clear margin round the paint.
int add_picture(Character& character, const std::string& name, const Cel& paint, const cv::Rect& box,
                bool smooth = true);

/// With room for a smooth edge.
cv::Rect with_margin(const cv::Rect& box);

/// A flat mesh that hugs the paint, so that few clear pixels are drawn, with a material of its own. It has no triangles
/// if there is no paint. `placement` maps the canvas's pixels to the mesh's space.
Mesh add_card(Character& character, const std::string& name, const Cel& paint, const Affine2& placement,
              bool smooth = true);

}  // namespace pegbar::rig
