#pragma once

#include "builders/figure/figure.hpp"

/// A hints file that Pegbar wrote holds all that it `found`. Only what the user has changed since is a correction, so
/// the rest is free to follow the art.
namespace pegbar::builders {

/// What `written` says that `found` did not. A part whose line was changed in a view keeps all of its line there.
Hints corrections_in(const Hints& written, const Hints& found);

/// Without any pixels, and without the parts that only their pixels define.
Hints without_marks(const Hints& corrections, const Hints& found);

/// Adds the forms and parents that `found` has and the figure no longer does, so that a redraw keeps its rig.
void hold_rig(Hints& corrections, const Hints& found, const Figure& figure);

/// Moves each mark as the nearest bone has moved from `then` to `now`.
void carry_marks(Hints& corrections, const Hints& then, const Hints& now);

/// The file from which `corrections_in` gives the same corrections again. `plain` is what is understood with the
/// corrections but without their marks.
HintsFile with_corrections(Hints plain, const Hints& corrections);

}  // namespace pegbar::builders
