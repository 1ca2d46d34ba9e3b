#pragma once

#include <optional>
#include <vector>

#include "motion/sketch/stick/builds.hpp"
#include "motion/sketch/stick/trails.hpp"

namespace pegbar::motion::sketch {

/// A stick figure to be read. What it refers to must outlive it.
struct StickFigure {
  const Armature& armature;
  const Ink& ink;
  TrailMap map;
  std::optional<Ring> head;
  bool stretch = false;
};

/// Which ink is which chain. All the rest is strays.
struct Labelling {
  const Build* build = nullptr;
  std::vector<const Trail*> trails;  ///< For each chain; null if it is not drawn.
  float scale = 1;                   ///< The figure's height, going by its spine.
  float explained = 0;               ///< The share of the ink that is on trails.
  float cost = 0;                    ///< Of the strays, the trails, the missing limbs and the build.
  float stray_cost = 0;              ///< The first of those.
  float misfit = 0;                  ///< A rough cost of the trails' lengths and places, until joints are placed.
};

/// The likelier labellings of a whole figure of any size and place, best first: for each trail that could be the
/// spine, a beam search limb by limb. Which of two twins is the left is left open.
std::vector<Labelling> label_figure(const StickFigure& figure, std::span<const Build> builds);

/// Likewise for limbs alone, drawn on a body that lies at `frames`.
std::vector<Labelling> label_limbs(const StickFigure& figure, const Build& build, const Frames& frames);

}  // namespace pegbar::motion::sketch
