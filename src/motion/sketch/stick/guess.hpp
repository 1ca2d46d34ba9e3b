#pragma once

#include "motion/sketch/stick/marks.hpp"

namespace pegbar::motion::sketch {

/// Turns the limbs toward their marks on a trunk that is already posed, choosing by the joints' habits whether each
/// bone points toward the viewer or away. Exchanges the marks of twins that fit better the other way round.
/// Returns a rough cost.
float guess_limbs(const Armature& armature, Reading& reading, Posture& posture);

/// Likewise for the whole body, which is tried facing every way unless `hips_held`.
void guess_body(const Armature& armature, bool hips_held, Reading& reading, Posture& posture);

}  // namespace pegbar::motion::sketch
