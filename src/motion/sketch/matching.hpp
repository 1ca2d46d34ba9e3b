#pragma once

#include <functional>
#include <span>
#include <vector>

#include "motion/sketch/fit.hpp"

namespace pegbar::motion::sketch {

/// A point of the sketch.
struct Dot {
  Vec2 at = Vec2::Zero();
  Vec2 tangent = Vec2::UnitX();
  int chain = kNone;  ///< The one that it is thought to show, if any.
};

/// A point of the character that a dot may show.
struct Feature {
  Site site;
  Vec2 tangent = Vec2::UnitX();  ///< In the picture.
  int chain = kNone;
};

struct Annealing {
  float first = 0;  ///< The root of the temperature at the start: how far a match can reach.
  float last = 0;   ///< About the distance between neighbouring dots.
  int rounds = 0;
  int rounds_per_look = 1;  ///< For how many the features serve before they are found again.
};

using FindFeatures = std::function<std::vector<Feature>(const Frames&)>;

/// Robust point matching (Chui and Rangarajan 2003; Barbieri 2020, section 3.3): softassign between the dots and the
/// features, with a slack row and column for outliers, alternates with a step of the rig's parameters while the
/// temperature falls geometrically. `held` are further pulls, which act throughout.
void match_points(const Armature& armature, const Freedom& freedom, std::span<const Dot> dots,
                  const FindFeatures& find_features, std::span<const Pull> held, const Annealing& annealing,
                  Posture& posture);

}  // namespace pegbar::motion::sketch
