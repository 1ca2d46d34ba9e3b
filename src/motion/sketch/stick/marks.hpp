#pragma once

#include <vector>

#include "motion/sketch/stick/labelling.hpp"

namespace pegbar::motion::sketch {

/// Where the sketch shows a node.
struct Mark {
  int place = 0;  ///< In its chain, or in the build's spine.
  Vec2 at = Vec2::Zero();
  Vec2 direction = Vec2::UnitX();  ///< Of the line there.
  float sharpness = 0;             ///< 1 at an end or a clear corner; 0 where it could be anywhere along the line.
};

/// A labelling, with joints placed along its trails.
struct Reading {
  Labelling labelling;
  std::vector<std::vector<Mark>> marks;  ///< For each chain; empty if it is not drawn.
  float scale = 1;
  float cost = 0;  ///< The labelling's, and that of the bones' lengths and straightness.
};

/// The node of a mark.
int node_of(const Armature& armature, const Reading& reading, int chain, const Mark& mark);

/// Places the joints along each trail by dynamic programming, at the scale that suits them best. Best first.
/// `frames` is where the body lies, for labellings that have no spine.
std::vector<Reading> place_marks(const StickFigure& figure, std::span<const Labelling> labellings,
                                 const Frames* frames = nullptr);

}  // namespace pegbar::motion::sketch
