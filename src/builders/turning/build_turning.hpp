#pragma once

#include "builders/figure/figure.hpp"
#include "builders/options.hpp"
#include "core/progress.hpp"

namespace pegbar::builders {

/// A character that is each of its drawings at that drawing's angle, and turns from one into the next (Barbieri 3.1 and
/// 3.2.1). The figure is the one that was studied from the sheet. Throws InputError if the hints do not fit.
Character build_turning(const ModelSheet& sheet, Figure& figure, const BuildOptions& options,
                        const Progress& progress = {});

}  // namespace pegbar::builders
