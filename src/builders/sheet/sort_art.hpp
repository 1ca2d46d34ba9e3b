#pragma once

#include "model/artwork.hpp"
#include "model/hints.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// Sorts layers into views and parts, by their names and, where those fail, by where their paint lies.
/// Throws InputError if nothing is drawn, a view's angle cannot be told, or the hints name what the art lacks.
ModelSheet sort_art(const Artwork& artwork, const Hints& hints);

}  // namespace pegbar::builders
