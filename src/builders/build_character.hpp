#pragma once

#include "builders/figure/figure.hpp"
#include "builders/options.hpp"
#include "core/progress.hpp"
#include "model/character.hpp"

namespace pegbar::builders {

/// Shapes, textures and rigs a figure, and stands it on the ground in metres. Parts that came to nothing are added to
/// the figure's `ignored`. Throws InputError if the budget of triangles is too small for its parts.
Character build_character(Figure& figure, const BuildOptions& options, const Progress& progress = {});

}  // namespace pegbar::builders
