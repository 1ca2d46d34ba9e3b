#pragma once

#include "motion/sketch/ink.hpp"
#include "motion/sketch/pose_by_sketch.hpp"
#include "motion/sketch/solution.hpp"

namespace pegbar::motion::sketch {

struct Interpretation {
  SketchKind kind = SketchKind::kStickFigure;
  Solution solution;
  Page page;  ///< Of the solution's units.
};

/// Finds what kind of sketch it is, by reading it each way that is plausible. Throws InputError if none will do.
Interpretation interpret(const Character& character, const Body& body, const Armature& armature, const Sketch& sketch,
                         const FindFramings& framings, bool stretch);

/// How many arms and legs a solution poses.
int limbs_posed(const Armature& armature, const Solution& solution);

}  // namespace pegbar::motion::sketch
