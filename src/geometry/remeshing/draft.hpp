#pragma once

#include <vector>

#include "geometry/remeshing/original.hpp"

namespace pegbar::geometry::remeshing {

/// What a vertex of the new mesh knows of its surroundings.
struct Site {
  int face = 0;           ///< Of the original, under the vertex.
  float edge_length = 0;  ///< Wanted there.
  float sharpness = 0;    ///< Height over its neighbours, over their distance: 0 if flat, 0.6 on a rim, 1 on a needle.
  Vec3 normal = Vec3::Zero();  ///< The original's.

  void stand_on(const Original& original, const Foot& foot) {
    face = foot.face;
    edge_length = original.edge_length(foot);
    normal = original.normal(foot);
  }
};

/// The new mesh while it is worked on.
struct Draft {
  const Original& original;
  HalfedgeMesh mesh;
  std::vector<Site> sites;  ///< For each vertex.

  /// Whether a face with these corners and this unit normal would lie upside down on the original.
  [[nodiscard]] bool is_upside_down(const Triangle& corners, const Vec3& normal) const {
    constexpr float kClearly = -0.2F;  // Next to creases the sum is short and says nothing.
    const auto facing = [&](int k) { return normal.dot(sites[corners[k]].normal); };
    return facing(0) < 0 && facing(1) < 0 && facing(2) < 0 && facing(0) + facing(1) + facing(2) < kClearly;
  }
};

/// 1 for an equilateral triangle, 0.6 for one with a 20 degree tip, 0 for a flat one.
inline float shape_quality(const Vec3& a, const Vec3& b, const Vec3& c) {
  const float squares = (b - a).squaredNorm() + (c - b).squaredNorm() + (a - c).squaredNorm();
  return squares > 0 ? 2 * std::numbers::sqrt3_v<float> * (b - a).cross(c - a).norm() / squares : 0;
}

}  // namespace pegbar::geometry::remeshing
