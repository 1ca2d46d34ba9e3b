#include "geometry/bounded_weights.hpp"

#include <queue>
#include <tuple>

#include <Eigen/SparseCholesky>

#include "core/parallel.hpp"
#include "geometry/bounded_solve.hpp"
#include "geometry/laplacian.hpp"

namespace pegbar::geometry {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

// ADMM is quickest when its penalty matches the bending energy of the error to be removed: area over a length to the
// fourth power. That length is the handles' spacing in the open, and shrinks towards a handle, where the bounds press
// hardest. Matched at each vertex, the steps needed do not grow with the mesh or with how unevenly the handles lie.
constexpr double kPenalty = 12;
// Brings the weights within about 0.01 of the exact ones.
constexpr int kSteps = 20;
// Of a vertex's own stiffness, so that no pivot is lost in rounding.
constexpr double kLeastPenalty = 1e-12;
// A vertex of a regular mesh has a stiffness of 12. Slivers are held to this, which the float factors can bear.
constexpr double kStiffest = 1e5;
// Of the mean vertex area, so that coincident handles and vertices without area have a finite, positive penalty.
constexpr double kSliverArea = 1e-4;

/// The handles that can be reached from a vertex along edges.
struct Reach {
  int handles = 0;  ///< 0, 1, or 2 for any more.
  int nearest = 0;
  std::array<double, 2> distances{};  ///< To the nearest and to the next.
};

std::vector<Reach> reach_of(const Surface& surface, const Sparse& laplacian, const std::vector<int>& handles) {
  using Arrival = std::tuple<double, int, int>;
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front;
  for (int handle = 0; handle < count(handles); ++handle) front.emplace(0, handles[handle], handle);
  std::vector<Reach> reach(surface.points.size());
  const auto wants = [&](Eigen::Index vertex, int handle) {
    return reach[vertex].handles == 0 || (reach[vertex].handles == 1 && reach[vertex].nearest != handle);
  };
  while (!front.empty()) {
    const auto [distance, vertex, handle] = front.top();
    front.pop();
    if (!wants(vertex, handle)) continue;
    if (reach[vertex].handles == 0) reach[vertex].nearest = handle;
    reach[vertex].distances[reach[vertex].handles++] = distance;
    for (Sparse::InnerIterator edge(laplacian, vertex); edge; ++edge) {
      if (!wants(edge.row(), handle)) continue;
      front.emplace(distance + (surface.points[edge.row()] - surface.points[vertex]).norm(), edge.index(), handle);
    }
  }
  return reach;
}

/// The matrix whose columns pick out these vertices.
Sparse selection(const std::vector<int>& vertices, Eigen::Index of) {
  Sparse picks(of, count(vertices));
  picks.reserve(Eigen::VectorXi::Ones(count(vertices)));
  for (int i = 0; i < count(vertices); ++i) picks.insert(vertices[i], i) = 1;
  return picks;
}

SparseRows rows_of_transpose(const Sparse& matrix) {
  SparseRows rows;
  rows.entries.reserve(matrix.nonZeros());
  for (int column = 0; column < matrix.cols(); ++column) {
    for (Sparse::InnerIterator entry(matrix, column); entry; ++entry) {
      rows.entries.push_back({entry.index(), static_cast<float>(entry.value())});
    }
    rows.starts.push_back(count(rows.entries));
  }
  return rows;
}

/// The bending energy over the vertices whose weights are unknown, in the order that keeps its factors sparse.
struct Problem {
  std::vector<int> vertices;
  PenalisedFactors factors;
  Sparse loads;  ///< A column for each handle.
};

Problem make_problem(const Surface& surface, const Sparse& laplacian, const std::vector<Reach>& reach,
                     const std::vector<int>& unknown, const std::vector<int>& handles) {
  Eigen::ArrayXd areas = vertex_areas(surface);
  const double unit_area = areas.mean() > 0 ? areas.mean() : 1;
  areas = (areas / unit_area).max(kSliverArea);
  const Eigen::VectorXd inverse_mass = areas.max(laplacian.diagonal().array().square() / kStiffest).inverse();
  const Sparse picks = selection(unknown, laplacian.rows());
  const Sparse curvature = laplacian * picks;
  const Sparse weighted = Sparse(curvature.transpose()) * inverse_mass.asDiagonal();

  Sparse energy = weighted * curvature;
  Eigen::VectorXd penalty(count(unknown));
  for (int i = 0; i < count(unknown); ++i) {
    const Eigen::Array2d lengths =
        (Eigen::Array2d(reach[unknown[i]].distances.data()) / std::sqrt(unit_area)).max(std::sqrt(kSliverArea));
    penalty[i] = std::max(kPenalty * areas[unknown[i]] / (std::pow(lengths[0], 3) * lengths[1]),
                          kLeastPenalty * energy.coeff(i, i));
    energy.coeffRef(i, i) += penalty[i];
  }
  const Eigen::SimplicialLDLT<Sparse> solver(energy);
  const Sparse& lower = solver.matrixL().nestedExpression();

  Problem problem;
  for (const int place : solver.permutationPinv().indices()) problem.vertices.push_back(unknown[place]);
  problem.factors = {.penalty = (solver.permutationP() * penalty).cast<float>(),
                     .diagonal = solver.vectorD().cast<float>(),
                     .lower = rows_of_transpose(lower.transpose()),
                     .upper = rows_of_transpose(lower)};
  problem.loads = solver.permutationP() * Sparse(-weighted * (laplacian * selection(handles, laplacian.rows())));
  return problem;
}

void solve_batch(const Problem& problem, int first_handle, Eigen::MatrixXf& weights) {
  const int size = std::min(Batch::kSize, static_cast<int>(weights.cols()) - first_handle);
  std::vector<Batch> load(problem.vertices.size());
  for (int i = 0; i < size; ++i) {
    for (Sparse::InnerIterator entry(problem.loads, first_handle + i); entry; ++entry) {
      load[entry.row()].values[i] = static_cast<float>(entry.value());
    }
  }
  const std::vector<Batch> solved = solve_bounded(problem.factors, load, kSteps);
  for (int row = 0; row < count(solved); ++row) {
    for (int i = 0; i < size; ++i) weights(problem.vertices[row], first_handle + i) = solved[row].values[i];
  }
}

}  // namespace

Eigen::MatrixXf bounded_biharmonic_weights(const Surface& surface, const std::vector<int>& handles) {
  if (handles.empty()) return Eigen::MatrixXf::Zero(count(surface.points), 0);
  const Sparse laplacian = cotangent_laplacian(surface);
  std::vector<Reach> reach = reach_of(surface, laplacian, handles);
  for (int handle = 0; handle < count(handles); ++handle) reach[handles[handle]] = {.handles = 1, .nearest = handle};
  std::vector<int> unknown;
  for (int vertex = 0; vertex < count(reach); ++vertex) {
    if (reach[vertex].handles > 1) unknown.push_back(vertex);
  }

  Eigen::MatrixXf weights = Eigen::MatrixXf::Zero(count(surface.points), count(handles));
  if (!unknown.empty()) {
    const Problem problem = make_problem(surface, laplacian, reach, unknown, handles);
    parallel_for((count(handles) + Batch::kSize - 1) / Batch::kSize,
                 [&](int batch) { solve_batch(problem, batch * Batch::kSize, weights); });
  }
  for (int vertex = 0; vertex < count(reach); ++vertex) {
    const float sum = weights.row(vertex).sum();
    if (std::isnormal(sum)) {
      weights.row(vertex) /= sum;
    } else if (reach[vertex].handles > 0) {
      // A handle, a piece with only one, or a vertex that no area joins to the rest.
      weights.row(vertex) = Eigen::RowVectorXf::Unit(count(handles), reach[vertex].nearest);
    }
  }
  return weights;
}

}  // namespace pegbar::geometry
