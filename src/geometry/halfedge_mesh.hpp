#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace pegbar::geometry {

/// A closed manifold that can be walked and edited. Halfedge 3 * f + k leaves corner k of face f.
/// Edits leave gaps in the numbering until `compact`.
class HalfedgeMesh {
 public:
  /// A vertex where several fans of triangles touch gets a copy for each further fan, after the other vertices.
  /// Throws std::invalid_argument unless the surface is closed.
  explicit HalfedgeMesh(const Surface& surface);

  std::vector<Vec3> points;

  static int next(int half) { return half % 3 == 2 ? half - 2 : half + 1; }
  static int previous(int half) { return half % 3 == 0 ? half + 2 : half - 1; }
  [[nodiscard]] int twin(int half) const { return twins_[half]; }
  [[nodiscard]] int from(int half) const { return corners_[half]; }
  [[nodiscard]] int to(int half) const { return corners_[next(half)]; }
  [[nodiscard]] int apex(int half) const { return corners_[previous(half)]; }
  [[nodiscard]] int valence(int vertex) const { return valences_[vertex]; }  ///< 0 in a gap.
  [[nodiscard]] int face_count() const { return face_count_; }
  [[nodiscard]] int halfedge_end() const { return count(corners_); }

  /// True for exactly one half of each edge, and false in a gap.
  [[nodiscard]] bool names_edge(int half) const { return half < twins_[half]; }

  [[nodiscard]] Triangle corners(int face) const {
    const int first = 3 * face;
    return {corners_[first], corners_[first + 1], corners_[first + 2]};
  }

  /// Along the normal of the halfedge's face, and twice as long as its area.
  [[nodiscard]] Vec3 area_vector(int half) const {
    const Vec3& start = points[from(half)];
    return (points[to(half)] - start).cross(points[apex(half)] - start);
  }

  /// Calls `visit` with each halfedge that leaves the vertex, anticlockwise.
  template <class Visit>
  void around(int vertex, const Visit& visit) const {
    int half = leaving_[vertex];
    for (int left = valences_[vertex]; left > 0; --left, half = twins_[previous(half)]) visit(half);
  }

  [[nodiscard]] bool can_flip(int half) const;
  [[nodiscard]] bool can_collapse(int half) const;

  /// Makes the edge join its two apexes instead.
  void flip(int half);

  /// Puts a new last vertex on the edge.
  void split(int half, const Vec3& point);

  /// Merges the halfedge's first vertex into its second.
  void collapse(int half);

  /// Closes the gaps, and returns each vertex's former number.
  std::vector<int> compact();

  /// Needs a mesh without gaps among its faces.
  [[nodiscard]] Surface surface() const;

 private:
  static constexpr int kNone = -1;

  void find_fans();
  [[nodiscard]] bool are_joined(int vertex, int other) const;
  void pair_up(int half, int other);
  int split_face(int half, int middle);

  std::vector<int> corners_;
  std::vector<int> twins_;
  std::vector<int> leaving_;
  std::vector<int> valences_;
  int face_count_;
};

}  // namespace pegbar::geometry
