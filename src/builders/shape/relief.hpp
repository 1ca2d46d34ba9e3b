#pragma once

#include <optional>

#include "builders/figure/plane.hpp"
#include "geometry/surface.hpp"
#include "raster/nearest.hpp"

namespace pegbar::builders {

/// A surface as one heading sees it.
struct Relief {
  Relief(const geometry::Surface& surface, Heading from, Lattice frame);

  /// Framed to hold all of the surface.
  Relief(const geometry::Surface& surface, const Heading& from, float step);

  Heading heading;
  Lattice lattice;
  raster::Nearest nearest;  ///< Depths are toward the camera, in plane units.

  /// The nearest triangle over a point of the plane; -1 if there is none.
  [[nodiscard]] int triangle_at(const Vec2& on_plane) const;
  [[nodiscard]] std::optional<float> depth_at(const Vec2& on_plane) const;
};

Box2 projected_bounds(const geometry::Surface& surface, const Heading& heading);

geometry::Surface transformed(geometry::Surface surface, const Eigen::Isometry3f& motion);

}  // namespace pegbar::builders
