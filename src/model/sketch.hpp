#pragma once

#include <vector>

#include "core/math.hpp"

namespace pegbar {

/// The points along the middle of one line. A closed one ends where it starts.
using Stroke = std::vector<Vec2>;

/// A line drawing, in pixels right and down from the page's top-left corner.
struct Sketch {
  std::vector<Stroke> strokes;
  Vec2 page = Vec2::Ones();
  std::vector<Box2> underlays;  ///< Where pictures lie that the strokes may have been traced over.
};

}  // namespace pegbar
