#include "geometry/remeshing/original.hpp"

#include <limits>
#include <utility>

#include "geometry/remeshing/edge_lengths.hpp"

namespace pegbar::geometry::remeshing {
namespace {

/// Cosines between a vertex's normal and its faces': a crease below the first, smooth above the second.
constexpr float kCreased = 0.72F;
constexpr float kSmooth = 0.87F;
constexpr float kFaintest = 0.1F;  ///< The length of a normal on a crease, which still tells in from out.

/// A rim's own normal is square to both its sides, so only a face turned further than this is on the wrong one.
constexpr float kFacingAway = -0.3F;

/// The other side is at most an edge or two away, and this many faces reach that far.
constexpr int kFacesRoundARim = 64;

/// Max's weights (1999), which are exact on a sphere however stretched the triangles are.
Vec3 bulge_at(const HalfedgeMesh& mesh, int vertex, const std::vector<Vec3>& face_normals) {
  Vec3 normal = Vec3::Zero();
  mesh.around(vertex, [&](int half) {
    const Vec3 a = mesh.points[mesh.to(half)] - mesh.points[vertex];
    const Vec3 b = mesh.points[mesh.apex(half)] - mesh.points[vertex];
    const float lengths = a.squaredNorm() * b.squaredNorm();
    if (lengths > 0) normal += a.cross(b) / lengths;
  });
  normal.normalize();
  float agreement = 1;
  mesh.around(vertex, [&](int half) { agreement = std::min(agreement, normal.dot(face_normals[half / 3])); });
  return normal * std::max(kFaintest, smoothstep(kCreased, kSmooth, agreement));
}

}  // namespace

Original::Original(HalfedgeMesh mesh, int triangles)
    : mesh_(std::move(mesh)),
      area_(geometry::area(mesh_.surface())),
      bulges_(mesh_.points.size()),
      edge_lengths_(edge_lengths(mesh_, triangles)) {
  std::vector<Vec3> face_normals(mesh_.face_count());
  for (int face = 0; face < mesh_.face_count(); ++face) face_normals[face] = mesh_.area_vector(3 * face).normalized();
  for (int vertex = 0; vertex < count(bulges_); ++vertex) bulges_[vertex] = bulge_at(mesh_, vertex, face_normals);
}

Foot Original::drop_on_face(const Vec3& point, int face) const {
  const Triangle corners = mesh_.corners(face);
  const Vec3 u = mesh_.points[corners[1]] - mesh_.points[corners[0]];
  const Vec3 v = mesh_.points[corners[2]] - mesh_.points[corners[0]];
  const Vec3 offset = point - mesh_.points[corners[0]];
  const Vec3 normal = u.cross(v);
  const Vec3 turned = normal.cross(offset);
  const float scale = normal.squaredNorm();
  Vec3 weights(0, turned.dot(v), -turned.dot(u));
  weights[0] = scale - weights[1] - weights[2];
  if (weights.minCoeff() > 0) return {face, weights / scale, square(normal.dot(offset)) / scale};

  Foot best{face, Vec3::UnitX(), std::numeric_limits<float>::max()};
  for (int k = 0; k < 3; ++k) {
    if (weights[(k + 2) % 3] > 0) continue;
    const Vec3& start = mesh_.points[corners[k]];
    const Vec3& end = mesh_.points[corners[(k + 1) % 3]];
    const float share = nearest_share(point, start, end);
    const float squared_distance = ((1 - share) * start + share * end - point).squaredNorm();
    if (squared_distance >= best.squared_distance) continue;
    best = {face, (1 - share) * Vec3::Unit(k) + share * Vec3::Unit((k + 1) % 3), squared_distance};
  }
  return best;
}

Foot Original::drop(const Vec3& point, int face) const {
  Foot best = drop_on_face(point, face);
  const auto try_face_of = [&](int half) {
    const Foot foot = drop_on_face(point, half / 3);
    if (foot.squared_distance < best.squared_distance) best = foot;
  };
  for (int left = -1; best.face != left;) {
    left = best.face;
    int lightest = 0;
    int heaviest = 0;
    if (best.weights.minCoeff(&lightest) > 0) break;
    if (best.weights.maxCoeff(&heaviest) < 1) {
      try_face_of(mesh_.twin(3 * left + (lightest + 1) % 3));
    } else {
      mesh_.around(mesh_.from(3 * left + heaviest), try_face_of);
    }
  }
  return best;
}

Foot Original::drop_facing(const Vec3& point, int face, const Vec3& normal) const {
  const auto facing = [&](int other) { return mesh_.area_vector(3 * other).normalized().dot(normal); };
  Foot landed = drop(point, face);
  if (facing(landed.face) > kFacingAway) return landed;

  std::vector<int> reached{landed.face};
  for (int at = 0; at < count(reached) && at < kFacesRoundARim; ++at) {
    if (facing(reached[at]) > 0) return drop(point, reached[at]);
    for (int k = 0; k < 3; ++k) {
      const int other = mesh_.twin(3 * reached[at] + k) / 3;
      if (!std::ranges::contains(reached, other)) reached.push_back(other);
    }
  }
  return landed;
}

Vec3 Original::position(const Foot& foot) const {
  const Triangle corners = mesh_.corners(foot.face);
  Vec3 flat = Vec3::Zero();
  for (int k = 0; k < 3; ++k) flat += foot.weights[k] * mesh_.points[corners[k]];
  Vec3 rise = Vec3::Zero();
  for (int k = 0; k < 3; ++k) {
    const Vec3& bulge = bulges_[corners[k]];
    rise += foot.weights[k] * bulge.dot(mesh_.points[corners[k]] - flat) * bulge;
  }
  return flat + rise / 2;
}

Vec3 Original::normal(const Foot& foot) const {
  const auto [a, b, c] = mesh_.corners(foot.face);
  return foot.weights[0] * bulges_[a] + foot.weights[1] * bulges_[b] + foot.weights[2] * bulges_[c];
}

float Original::edge_length(const Foot& foot) const {
  const auto [a, b, c] = mesh_.corners(foot.face);
  return foot.weights.dot(Vec3(edge_lengths_[a], edge_lengths_[b], edge_lengths_[c]));
}

}  // namespace pegbar::geometry::remeshing
