#include "geometry/remeshing/edge_lengths.hpp"

#include <cmath>

namespace pegbar::geometry::remeshing {
namespace {

constexpr float kEquilateralArea = 0.4330127F;

/// Bounds on an edge over the even length: flat places still have to bend when posed, and creases must not take all.
constexpr float kShortest = 0.25F;
constexpr float kLongest = 1.8F;

/// How much the length may grow over a unit of distance. Faster, and the triangles between two sizes are skewed.
constexpr float kGrowth = 0.3F;

/// Enough that the grain of a voxel grid is not taken for curvature.
constexpr int kSmoothingPasses = 2;

/// Sweeps that spread short lengths. Each goes both ways, so it reaches much further than one edge.
constexpr int kGradingSweeps = 3;

struct Edge {
  int from;
  int to;
  float length;
};

std::vector<Edge> list_edges(const HalfedgeMesh& mesh) {
  std::vector<Edge> edges;
  edges.reserve(mesh.halfedge_end() / 2);
  for (int half = 0; half < mesh.halfedge_end(); ++half) {
    if (!mesh.names_edge(half)) continue;
    edges.push_back(
        {mesh.from(half), mesh.to(half), (mesh.points[mesh.to(half)] - mesh.points[mesh.from(half)]).norm()});
  }
  return edges;
}

/// Adds to each vertex its neighbours' values. The callers use only directions and ratios.
template <class Value>
void blur(std::vector<Value>& values, const std::vector<Edge>& edges) {
  for (int pass = 0; pass < kSmoothingPasses; ++pass) {
    const std::vector<Value> before = values;
    for (const Edge& edge : edges) {
      values[edge.from] += before[edge.to];
      values[edge.to] += before[edge.from];
    }
  }
}

/// How fast the normal turns around each vertex, as a root mean square over all directions.
std::vector<float> curvatures(std::vector<Vec3> normals, const std::vector<Edge>& edges) {
  blur(normals, edges);
  for (Vec3& normal : normals) normal.normalize();
  std::vector<Vec2> turn_and_travel(normals.size(), Vec2::Zero());
  for (const Edge& edge : edges) {
    const Vec2 squares((normals[edge.from] - normals[edge.to]).squaredNorm(), square(edge.length));
    turn_and_travel[edge.from] += squares;
    turn_and_travel[edge.to] += squares;
  }
  blur(turn_and_travel, edges);
  std::vector<float> result;
  result.reserve(normals.size());
  for (const Vec2& sums : turn_and_travel) result.push_back(sums[1] > 0 ? std::sqrt(sums[0] / sums[1]) : 0);
  return result;
}

void grade(std::vector<float>& lengths, const std::vector<Edge>& edges) {
  const auto limit = [&](const Edge& edge) {
    const float longest = std::min(lengths[edge.from], lengths[edge.to]) + kGrowth * edge.length;
    for (const int end : {edge.from, edge.to}) lengths[end] = std::min(lengths[end], longest);
  };
  for (int sweep = 0; sweep < kGradingSweeps; ++sweep) {
    std::for_each(edges.begin(), edges.end(), limit);
    std::for_each(edges.rbegin(), edges.rend(), limit);
  }
}

void scale_to_budget(std::vector<float>& lengths, const std::vector<float>& areas, int triangles) {
  double needed = 0;
  for (int vertex = 0; vertex < count(lengths); ++vertex) {
    needed += areas[vertex] / (kEquilateralArea * square(lengths[vertex]));
  }
  const auto scale = static_cast<float>(std::sqrt(needed / triangles));
  for (float& length : lengths) length *= scale;
}

}  // namespace

std::vector<float> edge_lengths(const HalfedgeMesh& mesh, int triangles) {
  std::vector<Vec3> normals(mesh.points.size(), Vec3::Zero());
  std::vector<float> areas(mesh.points.size());
  float total_area = 0;
  for (int face = 0; face < mesh.face_count(); ++face) {
    const Vec3 normal = mesh.area_vector(3 * face);
    const float face_area = normal.norm() / 2;
    total_area += face_area;
    for (const int corner : mesh.corners(face)) {
      normals[corner] += normal;
      areas[corner] += face_area / 3;
    }
  }
  const std::vector<Edge> edges = list_edges(mesh);
  const float even = std::sqrt(total_area / (kEquilateralArea * static_cast<float>(triangles)));
  const float least_curvature = std::sqrt(kPi / total_area) / 2;

  // A chord sags by its length squared times the curvature.
  std::vector<float> lengths = curvatures(std::move(normals), edges);
  for (float& length : lengths) length = 1 / std::sqrt(length + least_curvature);
  scale_to_budget(lengths, areas, triangles);
  for (float& length : lengths) length = std::clamp(length, kShortest * even, kLongest * even);
  grade(lengths, edges);
  scale_to_budget(lengths, areas, triangles);
  return lengths;
}

}  // namespace pegbar::geometry::remeshing
