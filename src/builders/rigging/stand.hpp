#pragma once

#include "builders/rigging/skeleton.hpp"

namespace pegbar::builders {

/// From the figure's space, in pixels, to the character's, in metres.
struct Stand {
  Vec3 origin;
  float metres_per_unit = 1;

  [[nodiscard]] Vec3 operator()(const Vec3& point) const { return metres_per_unit * (point - origin); }
};

/// The origin is on the ground under the trunk. `surfaces` are by part, in the figure's space.
Stand stand_for(const Figure& figure, const std::vector<geometry::Surface>& surfaces, float height);

/// With its name, its views, its joints and their skin, and no parts yet. `ink` is in the figure's units.
Character bare_character(const Figure& figure, const Skeleton& skeleton, const Stand& stand, const Ink& ink);

}  // namespace pegbar::builders
