#pragma once

#include "motion/sketch/stick/marks.hpp"

namespace pegbar::motion::sketch {

/// Redraws a freehand reading in the character's proportions. Each bone keeps its direction, and is foreshortened only
/// if it is far shorter than its twin or than the build expects. With `stretch`, the posture's bones take the drawn
/// lengths instead.
void redraw(const Armature& armature, bool stretch, Reading& reading, Posture& posture);

}  // namespace pegbar::motion::sketch
