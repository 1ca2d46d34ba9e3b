#pragma once

#include "model/character.hpp"

namespace pegbar::rig {

Affine to_affine(const Transform& transform);

/// The inverse of to_affine. A mirror shows as a negative x scale. An axis of no length gets no shear.
Transform to_transform(const Affine& affine);

}  // namespace pegbar::rig
