#pragma once

#include <string>

#include "model/character.hpp"
#include "model/keyed_clip.hpp"

namespace pegbar::ops {

struct DrawingPlace {
  int part = 0;
  int alternate = 0;
};

/// Whatever the names' case and punctuation. Throws InputError, listing the choices, if there is no such drawing.
DrawingPlace find_drawing(const Character& character, const std::string& part, const std::string& drawing);

/// Keys the swaps and the order in a clip, in place of any that it has for the same parts. Throws InputError as
/// `find_drawing` does.
void key_looks(const Character& character, const KeyedClip& keyed, Clip& clip);

}  // namespace pegbar::ops
