#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "builders/shape/silhouette.hpp"
#include "geometry/surface.hpp"

namespace pegbar::builders {

/// A point that a part's surface should pass through.
struct Landmark {
  Vec3 point;
  float trust = 1;
  std::optional<Vec3> from;  ///< The spot that should go there, if it is known; else the nearest does.
};

/// The hinted landmarks; and away from those, the decals that two views share, and the places where the same change
/// of colour lies at the same height in two views and near the surface so far. An empty list in the hints means none.
std::vector<Landmark> find_landmarks(const Figure& figure, int part, const geometry::Surface& surface,
                                     const std::vector<Silhouette>& silhouettes);

/// Bends a surface through its landmarks with bounded biharmonic weights, keeping its outlines (Barbieri 3.2.2).
void fit_landmarks(geometry::Surface& surface, const std::vector<Landmark>& landmarks,
                   const std::vector<Silhouette>& silhouettes);

/// Half the mean width of a part's silhouettes, or half its height if that is less.
float girth(const std::vector<Silhouette>& silhouettes);

}  // namespace pegbar::builders
