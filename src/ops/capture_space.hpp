#pragma once

#include "formats/gltf.hpp"

namespace pegbar::ops {

/// The way from a skeleton's own axes and unit to glTF's. The unit is metres, centimetres, millimetres or inches if one
/// of those makes it as tall as a person, and is otherwise chosen to.
formats::CaptureSpace gltf_space_for(const Character& skeleton);

/// Moves a skeleton and its clips into glTF's space. No joint is scaled: the bones change their lengths.
void enter_gltf_space(const formats::CaptureSpace& space, Character& skeleton);
void leave_gltf_space(const formats::CaptureSpace& space, Character& skeleton);

/// Binary glTF of a skeleton that was `captured` when it was read, with a skin so that other programs see bones.
/// Clips and a rest pose that have been made since already have +Y up, and are not turned.
Bytes encode_capture(Character skeleton, const Character& captured);

}  // namespace pegbar::ops
