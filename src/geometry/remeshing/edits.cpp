#include "geometry/remeshing/edits.hpp"

#include <cmath>
#include <limits>

namespace pegbar::geometry::remeshing {
namespace {

/// The cosine of the most that a collapse may turn a face. More would fold the mesh or flatten a finger.
constexpr float kLeastAgreement = 0.5F;

/// A merged vertex goes wholly to the sharper end once they differ by this much, which keeps rims and tips.
constexpr float kDecidingSharpness = 0.15F;

/// What a flip pays in shape quality for creasing the mesh, by a radian along one edge.
constexpr float kBendWeight = 0.5F;

/// An edge whose faces' normals are further apart than this may be cutting across a ridge.
constexpr float kFlatCosine = 0.9F;

/// Less than this is rounding, and would flip back and forth.
constexpr float kLeastGain = 1e-3F;

struct Candidate {
  float rank;
  int half;
};

float relative_length(const Draft& draft, int half) {
  const int a = draft.mesh.from(half);
  const int b = draft.mesh.to(half);
  return 2 * (draft.mesh.points[a] - draft.mesh.points[b]).norm() /
         (draft.sites[a].edge_length + draft.sites[b].edge_length);
}

/// The edges whose `rank` is under `limit`, lowest first; at most `wanted` of them.
template <class Rank>
std::vector<Candidate> lowest_edges(const HalfedgeMesh& mesh, const Rank& rank, float limit, int wanted) {
  std::vector<Candidate> edges;
  for (int half = 0; half < mesh.halfedge_end(); ++half) {
    if (!mesh.names_edge(half)) continue;
    if (const float value = rank(half); value < limit) edges.push_back({value, half});
  }
  const auto lower = [](const Candidate& a, const Candidate& b) { return a.rank < b.rank; };
  if (wanted < count(edges)) {
    std::nth_element(edges.begin(), edges.begin() + wanted, edges.end(), lower);
    edges.resize(wanted);
  }
  std::sort(edges.begin(), edges.end(), lower);
  return edges;
}

/// A place along an edge, with what its ends know.
std::pair<Vec3, Site> between(const Draft& draft, int half, float share) {
  const int from = draft.mesh.from(half);
  const int to = draft.mesh.to(half);
  const Site& a = draft.sites[from];
  const Site& b = draft.sites[to];
  const Vec3 point = (1 - share) * draft.mesh.points[from] + share * draft.mesh.points[to];
  // A vertex on a rim may stand on either side of it, so the search starts from the flatter end.
  return {point,
          {a.sharpness < b.sharpness ? a.face : b.face, (1 - share) * a.edge_length + share * b.edge_length,
           (1 - share) * a.sharpness + share * b.sharpness, (1 - share) * a.normal + share * b.normal}};
}

bool collapse_keeps_shape(const HalfedgeMesh& mesh, int half, const Vec3& merged) {
  bool keeps = true;
  for (const int side : {half, mesh.twin(half)}) {
    const int vertex = mesh.from(side);
    const int other = mesh.to(side);
    mesh.around(vertex, [&](int spoke) {
      if (mesh.to(spoke) == other || mesh.apex(spoke) == other) return;
      const Vec3& start = mesh.points[mesh.to(spoke)];
      const Vec3 far_side = mesh.points[mesh.apex(spoke)] - start;
      const Vec3 before = far_side.cross(mesh.points[vertex] - start);
      const Vec3 after = far_side.cross(merged - start);
      keeps &= before.dot(after) >= kLeastAgreement * std::sqrt(before.squaredNorm() * after.squaredNorm());
    });
  }
  return keeps;
}

/// How much nearer to six the flip brings the four valences, in squares.
int valence_gain(const HalfedgeMesh& mesh, int half) {
  return 2 * (mesh.valence(mesh.from(half)) + mesh.valence(mesh.to(half)) - mesh.valence(mesh.apex(half)) -
              mesh.valence(mesh.apex(mesh.twin(half))) - 2);
}

/// The corners of the two faces of an edge, which runs from a to b with c on its left.
struct Quad {
  Vec3 a, b, c, d;
};

/// How much the flip lessens the sum of length times bend over the five edges, per length of the diagonals.
/// That sum is least when edges follow ridges (Dyn et al. 2001), and a fold adds much to it.
float bend_gain(const HalfedgeMesh& mesh, int half, const Quad& quad) {
  const auto& [a, b, c, d] = quad;
  const auto normal = [](const Vec3& p, const Vec3& q, const Vec3& r) -> Vec3 {
    return (q - p).cross(r - p).normalized();
  };
  const Vec3 left = normal(a, b, c);
  const Vec3 right = normal(b, a, d);
  const Vec3 at_a = normal(a, d, c);
  const Vec3 at_b = normal(b, c, d);
  const auto side_gain = [&](int side, const Vec3& before, const Vec3& after) {
    const Vec3 outer = mesh.area_vector(mesh.twin(side)).normalized();
    const float length = (mesh.points[mesh.to(side)] - mesh.points[mesh.from(side)]).norm();
    return length * ((outer - before).norm() - (outer - after).norm());
  };
  const int back = mesh.twin(half);
  const float gain =
      (b - a).norm() * (left - right).norm() - (d - c).norm() * (at_a - at_b).norm() +
      side_gain(HalfedgeMesh::next(half), left, at_b) + side_gain(HalfedgeMesh::previous(half), left, at_a) +
      side_gain(HalfedgeMesh::next(back), right, at_a) + side_gain(HalfedgeMesh::previous(back), right, at_b);
  return 2 * gain / ((b - a).norm() + (d - c).norm());
}

bool flip_turns_a_face_over(const Draft& draft, int half, const Quad& quad) {
  const HalfedgeMesh& mesh = draft.mesh;
  const auto& [a, b, c, d] = quad;
  const int left = mesh.apex(half);
  const int right = mesh.apex(mesh.twin(half));
  return draft.is_upside_down({mesh.from(half), right, left}, (d - a).cross(c - a).normalized()) ||
         draft.is_upside_down({mesh.to(half), left, right}, (c - b).cross(d - b).normalized());
}

bool is_worth_flipping(const Draft& draft, int half, float valence_weight) {
  const HalfedgeMesh& mesh = draft.mesh;
  const Quad quad{mesh.points[mesh.from(half)], mesh.points[mesh.to(half)], mesh.points[mesh.apex(half)],
                  mesh.points[mesh.apex(mesh.twin(half))]};
  const auto& [a, b, c, d] = quad;
  const float for_valence = valence_weight * static_cast<float>(valence_gain(mesh, half));
  const Vec3 left = (b - a).cross(c - a);
  const Vec3 right = (d - a).cross(b - a);
  const float left_size = left.norm();
  const float right_size = right.norm();
  const bool is_flat = left.dot(right) > kFlatCosine * left_size * right_size;
  const bool is_delaunay = (a - c).dot(b - c) * right_size + (a - d).dot(b - d) * left_size > 0;
  if (is_flat && is_delaunay && for_valence <= 0) return false;

  const float before = std::min(shape_quality(a, b, c), shape_quality(a, b, d));
  const float after = std::min(shape_quality(c, d, a), shape_quality(c, d, b));
  const float gain = for_valence + std::log((after + kLeastGain) / (before + kLeastGain)) / 2;
  return gain + kBendWeight * bend_gain(mesh, half, quad) > kLeastGain && !flip_turns_a_face_over(draft, half, quad) &&
         mesh.can_flip(half);
}

}  // namespace

bool split_edges(Draft& draft, float longer_than, int most) {
  HalfedgeMesh& mesh = draft.mesh;
  const int before = mesh.face_count();
  if (before + 2 > most) return false;
  const auto rank = [&](int half) { return -relative_length(draft, half); };
  for (const auto& [listed, half] : lowest_edges(mesh, rank, -longer_than, most - before)) {
    if (mesh.face_count() + 2 > most) break;
    if (rank(half) != listed) continue;
    const auto [point, site] = between(draft, half, 0.5F);
    mesh.split(half, point);
    draft.sites.push_back(site);
  }
  return mesh.face_count() > before;
}

bool collapse_edges(Draft& draft, float shorter_than, int fewest, Keep keep) {
  HalfedgeMesh& mesh = draft.mesh;
  const int before = mesh.face_count();
  if (before <= fewest) return false;
  const auto rank = [&](int half) { return relative_length(draft, half); };
  for (const auto& [listed, half] : lowest_edges(mesh, rank, shorter_than, std::numeric_limits<int>::max())) {
    if (mesh.face_count() <= fewest) break;
    if (mesh.twin(half) < 0 || rank(half) > listed || !mesh.can_collapse(half)) continue;
    const int kept = mesh.to(half);
    const float lead = draft.sites[kept].sharpness - draft.sites[mesh.from(half)].sharpness;
    const auto [point, site] = between(draft, half, smoothstep(-kDecidingSharpness, kDecidingSharpness, lead));
    if (keep == Keep::kShape && !collapse_keeps_shape(mesh, half, point)) continue;
    mesh.collapse(half);
    mesh.points[kept] = point;
    draft.sites[kept] = site;
  }
  return mesh.face_count() < before;
}

void flip_edges(Draft& draft, float valence_weight) {
  HalfedgeMesh& mesh = draft.mesh;
  for (int half = 0; half < mesh.halfedge_end(); ++half) {
    if (mesh.names_edge(half) && is_worth_flipping(draft, half, valence_weight)) mesh.flip(half);
  }
}

}  // namespace pegbar::geometry::remeshing
