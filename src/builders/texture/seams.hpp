#pragma once

#include <vector>

#include "builders/texture/sources.hpp"

namespace pegbar::builders {

/// How a part's sources share its surface.
struct Coat {
  Eigen::MatrixXf shares;  ///< A row for each source and a column for each vertex; a column sums to 1 or less.
  std::vector<std::vector<Vec2>> spots;  ///< By source, then vertex: where in the source's cel the vertex lands.
  Eigen::MatrixXf grazing;  ///< As `shares`: from 0 where the source faces the vertex to 1 where it only grazes it.
  std::vector<Image> calm;  ///< By source: what to paint where it grazes. Empty if it paints no such place.
  std::vector<Vec4> fill;   ///< For what the shares leave over: colour carried in from around.
  std::vector<float> to_crease;  ///< For each vertex, or empty: see `distances_to_crease`.
};

/// Gives each vertex to a source that sees it well, with the seams running where the sources agree: round an eye, not
/// through it. What no source sees is filled.
Coat plan_coat(const geometry::Surface& surface, const std::vector<Source>& sources, float ink_width);

}  // namespace pegbar::builders
