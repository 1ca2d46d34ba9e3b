#pragma once

#include <string>
#include <vector>

#include "builders/figure/figure.hpp"

namespace pegbar::builders {

struct SurveyedJoint {
  std::string name;
  int parent = kNone;  ///< Among the joints.
  int part = 0;
  bool is_tip = false;
  Marks at;
};

/// What a build finds, put back on the drawings: whole pixels of each view's canvas, by the view's source.
struct Survey {
  std::vector<SurveyedJoint> joints;          ///< All of the rig's but its root, each after its parent.
  std::vector<std::vector<Marks>> landmarks;  ///< By part.
};

/// Shapes and rigs the figure as a build with the usual options does.
Survey survey(const Figure& figure);

/// All that was understood, in the terms of a hints file.
Hints as_hints(const Figure& figure, const Survey& survey);

}  // namespace pegbar::builders
