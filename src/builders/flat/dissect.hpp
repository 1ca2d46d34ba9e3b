#pragma once

#include "model/hints.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// Replaces a part that is a whole flat body, in every view, by its trunk, head and limbs, and adds their parents and
/// joints to what the sheet knows. Other parts, such as a mouth on its own layer, keep their places over or under it.
/// Throws InputError if the hints do not fit.
void dissect(ModelSheet& sheet, int body, const Hints& hints);

}  // namespace pegbar::builders
