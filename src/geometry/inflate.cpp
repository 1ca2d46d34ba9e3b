#include "geometry/inflate.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <queue>

#include <Eigen/SparseCholesky>

#include "geometry/border.hpp"
#include "geometry/laplacian.hpp"

// The solution u of Δu = -4 is the squared height of a sphere over a disc, but twice that of a cylinder over a strip.
// Across either it is c (r² - x²), so u, its slope and the distance to the outline give the c to divide by.
namespace pegbar::geometry {
namespace {

using Matrix = Eigen::SparseMatrix<double>;

/// How far c is smoothed, over the local half width: far enough to lose the creases of the distance field, and not
/// so far that a palm and its fingers mix.
constexpr double kSmoothingReach = 0.3;

/// Keeps the smoothing solvable on a piece that has no height.
constexpr double kLeastTrust = 1e-9;

Eigen::VectorXd solve(const Matrix& matrix, const Eigen::VectorXd& right_side) {
  const Eigen::SimplicialLDLT<Matrix> solver(matrix);
  if (solver.info() != Eigen::Success) return Eigen::VectorXd::Zero(right_side.size());
  return solver.solve(right_side);
}

Eigen::VectorXd solve_poisson(Matrix laplacian, const Eigen::VectorXd& areas, const std::vector<bool>& on_border) {
  const auto is_free = [&](Eigen::Index vertex) { return !on_border[vertex] && areas[vertex] > 0; };
  laplacian.prune([&](Eigen::Index row, Eigen::Index column, double) { return is_free(row) && is_free(column); });
  Eigen::VectorXd fixed(areas.size());
  for (int vertex = 0; vertex < count(fixed); ++vertex) fixed[vertex] = is_free(vertex) ? 0 : 1;
  laplacian += fixed.asDiagonal();
  return solve(laplacian, 4 * areas.array() * (1 - fixed.array())).cwiseMax(0);
}

/// The Laplacian with each edge scaled by the weights at its ends, so that smoothing reaches further where they are
/// large.
Matrix weighted(Matrix laplacian, const Eigen::VectorXd& weights) {
  for (int column = 0; column < laplacian.outerSize(); ++column) {
    for (Matrix::InnerIterator entry(laplacian, column); entry; ++entry) {
      entry.valueRef() =
          entry.row() == column ? 0 : std::min(entry.value(), 0.0) * (weights[entry.row()] + weights[column]) / 2;
    }
  }
  const Eigen::VectorXd sums = laplacian * Eigen::VectorXd::Ones(weights.size());
  laplacian -= sums.asDiagonal();
  return laplacian;
}

/// Each vertex offers its nearest border edge to its neighbours, nearest vertices first.
std::vector<float> distances_to_border(const Surface& flat) {
  const std::vector<std::array<int, 2>> edges = border_edges(flat);
  const std::vector<std::vector<int>> neighbours = vertex_neighbours(flat);
  std::vector<float> distances(flat.points.size(), std::numeric_limits<float>::max());
  using Offer = std::tuple<float, int, int>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue;
  const auto offer = [&](int vertex, int edge) {
    const float distance =
        distance_to_segment(flat.points[vertex], flat.points[edges[edge][0]], flat.points[edges[edge][1]]);
    if (distance >= distances[vertex]) return;
    distances[vertex] = distance;
    queue.emplace(distance, vertex, edge);
  };
  for (int edge = 0; edge < count(edges); ++edge) {
    for (const int neighbour : neighbours[edges[edge][0]]) offer(neighbour, edge);
    offer(edges[edge][0], edge);
  }
  while (!queue.empty()) {
    const auto [distance, vertex, edge] = queue.top();
    queue.pop();
    if (distance > distances[vertex]) continue;
    for (const int neighbour : neighbours[vertex]) offer(neighbour, edge);
  }
  return distances;
}

std::vector<float> slopes_of(const Surface& flat, const Eigen::VectorXd& values) {
  std::vector<Vec3> sums(flat.points.size(), Vec3::Zero());
  std::vector<float> weights(flat.points.size());
  for (const Triangle& corners : flat.triangles) {
    Vec3 turned = Vec3::Zero();  // The gradient, a quarter turn round and times twice the area.
    for (int k = 0; k < 3; ++k) {
      turned += static_cast<float>(values[corners[k]]) *
                (flat.points[corners[(k + 2) % 3]] - flat.points[corners[(k + 1) % 3]]);
    }
    for (const int corner : corners) {
      sums[corner] += turned;
      weights[corner] += area_vector(flat, corners).norm();
    }
  }
  for (int vertex = 0; vertex < count(sums); ++vertex) {
    if (weights[vertex] > 0) weights[vertex] = sums[vertex].norm() / weights[vertex];
  }
  return weights;
}

}  // namespace

std::vector<float> inflation_heights(const Surface& flat) {
  std::vector<float> heights(flat.points.size());
  if (area(flat) == 0) return heights;
  const Matrix laplacian = cotangent_laplacian(flat);
  const Eigen::VectorXd areas = vertex_areas(flat);
  const Eigen::VectorXd u = solve_poisson(laplacian, areas, border_vertices(flat));
  const std::vector<float> distances = distances_to_border(flat);
  const std::vector<float> slopes = slopes_of(flat, u);

  Eigen::VectorXd c = Eigen::VectorXd::Ones(u.size());
  Eigen::VectorXd trust = Eigen::VectorXd::Constant(u.size(), kLeastTrust * areas.mean());
  for (int vertex = 0; vertex < count(heights); ++vertex) {
    const double distance = distances[vertex];
    if (u[vertex] == 0 || distance == 0) continue;
    c[vertex] = std::clamp((u[vertex] - slopes[vertex] * distance) / (distance * distance), 1.0, 2.0);
    const double centrality = std::min(c[vertex] * distance * distance / u[vertex], 1.0);
    trust[vertex] += areas[vertex] * c[vertex] * std::pow(centrality / kSmoothingReach, 2);
  }
  Matrix smoothing = weighted(laplacian, u);
  smoothing += trust.asDiagonal();
  c = solve(smoothing, trust.cwiseProduct(c)).cwiseMax(1).cwiseMin(2);
  for (int vertex = 0; vertex < count(heights); ++vertex)
    heights[vertex] = static_cast<float>(std::sqrt(u[vertex] / c[vertex]));
  return heights;
}

}  // namespace pegbar::geometry
