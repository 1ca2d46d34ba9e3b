#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// A flat picture of a solid, which then turns about a line of the picture. Lists are by vertex.
struct SlideGoal {
  int axis = 0;                        ///< Along which everything moves: 0 for x and 1 for y.
  std::vector<Vec2> points;            ///< Before the turn. No triangle may be turned over.
  std::vector<float> front;            ///< Where the solid's near surface goes, along the axis,
  std::vector<float> back;             ///< and its far surface.
  std::span<const Vec2> margins = {};  ///< From the solid's edge out to the border; zero within.
  std::vector<float> nudges = {};      ///< If any, how far past the silhouette the border is to go, along the axis.
};

struct Slid {
  std::vector<Vec2> points;
  /// From 0 to 1: how well the surface at each vertex is seen, both before and after.
  std::vector<float> trust;
};

/// Slides a picture over a solid as it turns. What stays in sight goes with the surface, and the border goes to the new
/// silhouette with its line as wide as it was. What has turned away is pressed thin against it. No triangle turns over.
class Slider {
 public:
  /// For one flat mesh. It may be used by one thread at a time.
  explicit Slider(const Surface& flat);
  ~Slider();
  Slider(const Slider&) = delete;
  Slider& operator=(const Slider&) = delete;

  Slid slide(const SlideGoal& goal);

  /// The nearest to `goal.front` that turns no triangle over, with no regard to the silhouette.
  std::vector<Vec2> follow(const SlideGoal& goal);

 private:
  class System;
  std::unique_ptr<System> system_;
};

}  // namespace pegbar::geometry
