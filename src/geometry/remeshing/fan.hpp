#pragma once

#include "geometry/remeshing/draft.hpp"

namespace pegbar::geometry::remeshing {

/// The triangles around a vertex, summed up.
struct Fan {
  Vec3 normal = Vec3::Zero();     ///< Points outward even on a knife's edge.
  Vec3 to_middle = Vec3::Zero();  ///< To where the triangles would best have their wanted sizes.
  float height = 0;               ///< Over the neighbours, along the normal.
  float sharpness = 0;            ///< As a Site has it.
  float area = 0;
  float mean_curvature = 0;  ///< Up to a constant factor.
  bool is_folded = false;    ///< If so it counts as flat, which lets the vertex slide out of the fold.
};

Fan survey(const Draft& draft, int vertex);

}  // namespace pegbar::geometry::remeshing
