#pragma once

#include <vector>

#include "builders/rigging/skeleton.hpp"

namespace pegbar::builders {

/// Skin weights by part and vertex, over the skeleton's bones. Round a hinge both parts take their weights from one
/// smooth function of space, so where their surfaces cross they move as one and no gap can open.
/// What is worn moves with the surface under it.
std::vector<std::vector<Influences>> skin_weights(const Figure& figure, const std::vector<geometry::Surface>& surfaces,
                                                  const Skeleton& skeleton);

/// The same for other points, which are by part too and lie in or near its surface.
std::vector<std::vector<Influences>> skin_weights(const Figure& figure, const std::vector<geometry::Surface>& surfaces,
                                                  const Skeleton& skeleton,
                                                  const std::vector<std::vector<Vec3>>& points);

/// Takes the fifth weight from the first four, so that a bone fades to nothing before it is dropped.
Influences strongest_four(const Eigen::VectorXf& weights);

}  // namespace pegbar::builders
