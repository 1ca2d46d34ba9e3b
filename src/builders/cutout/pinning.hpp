#pragma once

#include "builders/cutout/markers.hpp"
#include "builders/figure/figure.hpp"
#include "model/puppet_plan.hpp"

namespace pegbar::builders {

/// How a drawing of a view hangs from another.
struct Fastening {
  int parent = kNone;
  std::optional<Vec2> pin;  ///< On the canvas. With none it is glued on, as an eye is.
  std::string name = {};
  std::optional<AngleLimits> limits = {};
};

/// One for each drawing of the view, making a tree. The planned pins come first, then the markers, and then what the
/// figure was understood to have. Throws InputError if the pins name what is not there, or make a cycle.
std::vector<Fastening> fasten(const ModelSheet& sheet, int view, const Figure& figure,
                              const std::vector<PlannedPin>& pins, const std::vector<PivotMarker>& markers,
                              std::vector<std::string>& warnings);

/// A flat character of one view's drawings, `height` metres tall.
Character build_puppet(const ModelSheet& sheet, int view, const std::vector<Fastening>& fastenings, float height);

}  // namespace pegbar::builders
