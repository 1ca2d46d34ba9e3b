#pragma once

#include <vector>

#include "geometry/halfedge_mesh.hpp"

namespace pegbar::geometry::remeshing {

/// A place on the original surface.
struct Foot {
  int face = 0;
  Vec3 weights = Vec3::UnitX();  ///< Of the face's corners.
  float squared_distance = 0;    ///< From the point that was dropped there.
};

/// The surface that the new mesh must lie on. Searches walk over it from a nearby face, which is quicker than a tree
/// and never jumps through a thin plate or to the next finger.
class Original {
 public:
  /// `mesh` has no gaps. `triangles` is the budget that the edge lengths are to spend.
  Original(HalfedgeMesh mesh, int triangles);

  /// The nearest place that can be reached from `face` by only getting nearer.
  [[nodiscard]] Foot drop(const Vec3& point, int face) const;

  /// The same, but goes round a rim to the other side if it lands on a face that looks away from `normal`.
  [[nodiscard]] Foot drop_facing(const Vec3& point, int face, const Vec3& normal) const;

  /// On the smooth surface through the original's vertices (Phong tessellation), so that its facets do not show.
  [[nodiscard]] Vec3 position(const Foot& foot) const;

  /// Of unit length where the surface is smooth, and shorter towards a crease, which has no one normal.
  [[nodiscard]] Vec3 normal(const Foot& foot) const;

  /// The length that edges should have there.
  [[nodiscard]] float edge_length(const Foot& foot) const;

  [[nodiscard]] float area() const { return area_; }

 private:
  [[nodiscard]] Foot drop_on_face(const Vec3& point, int face) const;

  HalfedgeMesh mesh_;
  float area_;
  std::vector<Vec3> bulges_;  ///< Vertex normals, which fade to nothing at a crease so that it stays straight.
  std::vector<float> edge_lengths_;
};

}  // namespace pegbar::geometry::remeshing
