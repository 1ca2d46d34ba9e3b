#include "geometry/remeshing/uncross.hpp"

#include <cmath>
#include <limits>
#include <optional>

namespace pegbar::geometry::remeshing {
namespace {

/// Mending one crossing can make the next, but those still left after this many passes do not yield.
constexpr int kMostPasses = 24;
constexpr int kPatience = 3;  ///< Passes without progress.

/// In edges: no face sags further, so a vertex that is asked to go further is being misled.
constexpr float kLongestMove = 0.3F;

/// A vertex sharper than this belongs to both sides, and stays.
constexpr float kOnARim = 0.4F;

/// Faces are sorted into groups no larger than this before they are compared in pairs.
constexpr int kGroupSize = 24;

struct Face {
  int number;
  Box3 box;
  Vec3 normal;
};

/// Where the first face's edge passes through the second face, if one does.
std::optional<Vec3> piercing(const HalfedgeMesh& mesh, const Face& first, const Face& second) {
  const Triangle pierced = mesh.corners(second.number);
  const Triangle corners = mesh.corners(first.number);
  const auto height = [&](int vertex) {
    const bool shared = std::ranges::contains(pierced, vertex);
    return shared ? 0 : second.normal.dot(mesh.points[vertex] - mesh.points[pierced[0]]);
  };
  const Vec3 heights(height(corners[0]), height(corners[1]), height(corners[2]));
  for (int k = 0; k < 3; ++k) {
    const int next = (k + 1) % 3;
    if (heights[k] * heights[next] >= 0) continue;
    const Vec3& start = mesh.points[corners[k]];
    Vec3 point = start + heights[k] / (heights[k] - heights[next]) * (mesh.points[corners[next]] - start);
    const auto is_left_of = [&](int side) {
      return (mesh.points[pierced[side]] - point)
                 .cross(mesh.points[pierced[(side + 1) % 3]] - point)
                 .dot(second.normal) > 0;
    };
    if (is_left_of(0) && is_left_of(1) && is_left_of(2)) return point;
  }
  return std::nullopt;
}

struct Crossing {
  std::array<int, 2> faces;
  Vec3 point;
};

/// Only faces that look opposite ways can be two sides of a plate.
void compare_in_pairs(const HalfedgeMesh& mesh, const std::vector<const Face*>& faces, std::vector<Crossing>& found) {
  for (const Face* a : faces) {
    for (const Face* b : faces) {
      if (a == b) break;
      if (a->normal.dot(b->normal) >= 0 || !a->box.intersects(b->box)) continue;
      for (const std::optional<Vec3>& point : {piercing(mesh, *a, *b), piercing(mesh, *b, *a)}) {
        if (point) found.push_back({{a->number, b->number}, *point});
      }
    }
  }
}

/// Halves space until few faces are left in a part.
void find_crossings(const HalfedgeMesh& mesh, const std::vector<const Face*>& faces, std::vector<Crossing>& found) {
  Box3 centres;
  Box3 normals;
  for (const Face* face : faces) {
    centres.extend(face->box.center());
    normals.extend(face->normal);
  }
  if (normals.sizes().squaredNorm() < 2) return;  // No two are a right angle apart.
  if (count(faces) > kGroupSize) {
    int axis = 0;
    centres.sizes().maxCoeff(&axis);
    const float middle = centres.center()[axis];
    std::array<std::vector<const Face*>, 2> halves;
    for (auto& half : halves) half.reserve(faces.size());
    for (const Face* face : faces) {
      if (face->box.min()[axis] <= middle) halves[0].push_back(face);
      if (face->box.max()[axis] >= middle) halves[1].push_back(face);
    }
    const auto pairs = [](const std::vector<const Face*>& group) { return group.size() * group.size(); };
    if (pairs(halves[0]) + pairs(halves[1]) < pairs(faces)) {
      for (const auto& half : halves) find_crossings(mesh, half, found);
      return;
    }
  }
  compare_in_pairs(mesh, faces, found);
}

std::vector<Crossing> find_crossings(const HalfedgeMesh& mesh) {
  std::vector<Face> faces(mesh.face_count());
  std::vector<const Face*> all;
  for (int number = 0; number < mesh.face_count(); ++number) {
    faces[number] = {number, {}, mesh.area_vector(3 * number).normalized()};
    for (const int corner : mesh.corners(number)) faces[number].box.extend(mesh.points[corner]);
    all.push_back(&faces[number]);
  }
  std::vector<Crossing> found;
  find_crossings(mesh, all, found);
  return found;
}

/// From a point on a face to that face's own side of the original, along the face's normal.
Vec3 way_back(const Draft& draft, int face, const Vec3& point) {
  const Vec3 normal = draft.mesh.area_vector(3 * face).normalized();
  const int flattest =
      std::ranges::min(draft.mesh.corners(face), {}, [&](int corner) { return draft.sites[corner].sharpness; });
  const Foot foot = draft.original.drop_facing(point, draft.sites[flattest].face, normal);
  return normal * normal.dot(draft.original.position(foot) - point);
}

/// For each vertex, the longest move that a crossing asks of it.
std::vector<Vec3> parting_moves(const Draft& draft, const std::vector<Crossing>& crossings) {
  std::vector<Vec3> moves(draft.sites.size(), Vec3::Zero());
  for (const auto& [faces, point] : crossings) {
    for (const int face : faces) {
      const Vec3 move = way_back(draft, face, point);
      for (const int corner : draft.mesh.corners(face)) {
        if (draft.sites[corner].sharpness > kOnARim) continue;
        if (move.squaredNorm() > moves[corner].squaredNorm()) moves[corner] = move;
      }
    }
  }
  return moves;
}

}  // namespace

void uncross(Draft& draft) {
  std::vector<Vec3>& points = draft.mesh.points;
  const std::vector<Vec3> start = points;
  std::vector<Vec3> best = points;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (int pass = 0, best_pass = 0; pass < kMostPasses && pass <= best_pass + kPatience; ++pass) {
    const std::vector<Crossing> crossings = find_crossings(draft.mesh);
    if (crossings.size() < fewest) {
      fewest = crossings.size();
      best_pass = pass;
      best = points;
    }
    if (crossings.empty()) break;
    const std::vector<Vec3> moves = parting_moves(draft, crossings);
    for (int vertex = 0; vertex < count(points); ++vertex) {
      const Vec3 moved = points[vertex] + moves[vertex];
      if ((moved - start[vertex]).norm() < kLongestMove * draft.sites[vertex].edge_length) points[vertex] = moved;
    }
  }
  points = best;
}

}  // namespace pegbar::geometry::remeshing
