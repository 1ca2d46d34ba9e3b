#pragma once

#include "model/character.hpp"

namespace pegbar::ops {

/// A skeleton with no meshes as a stick figure that stands upright, with its left side red and its right blue.
Character as_mannequin(Character skeleton);

}  // namespace pegbar::ops
