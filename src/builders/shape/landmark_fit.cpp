#include <limits>

#include <Eigen/Cholesky>

#include "builders/shape/landmarks.hpp"
#include "geometry/bounded_weights.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr int kMostAnchors = 40;
constexpr float kAnchorSpacing = 0.5F;  // Girths: how far a lone landmark's pull carries.
// The weights of the energies, each a mean over its vertices, against 1 for each landmark.
constexpr float kOutlineWeight = 300;
constexpr float kLeastChange = 0.02F;    // Eq. 3.35.
constexpr float kFarFromLandmarks = 40;  // Eq. 3.36.

struct Handles {
  std::vector<int> vertices;
  std::vector<int> of_landmark;  ///< The vertex nearest to each.
  Eigen::VectorXf remoteness;    ///< Of each vertex from the landmarks, from 0 to 1.
};

/// A handle at each landmark, and more spread over the rest so that it can stay where it is.
Handles place_handles(const Surface& surface, const std::vector<Landmark>& landmarks, float size) {
  const Eigen::Map<const Eigen::Matrix3Xf> points(surface.points.front().data(), 3, count(surface.points));
  Handles handles;
  Eigen::VectorXf distance = Eigen::VectorXf::Constant(points.cols(), std::numeric_limits<float>::max());
  const auto add = [&](int vertex) {
    if (distance[vertex] == 0) return;
    handles.vertices.push_back(vertex);
    distance = distance.cwiseMin((points.colwise() - points.col(vertex)).colwise().norm().transpose());
  };
  for (const Landmark& landmark : landmarks) {
    const int vertex = geometry::nearest_vertex(surface, landmark.from.value_or(landmark.point));
    handles.of_landmark.push_back(vertex);
    add(vertex);
  }
  handles.remoteness = (distance / size).cwiseMin(1);
  int farthest = 0;
  for (int k = 0; k < kMostAnchors && distance.maxCoeff(&farthest) > kAnchorSpacing * size; ++k) add(farthest);
  return handles;
}

/// Least squares in the handles' moves, three numbers to a handle. Every energy is linear in them.
class MoveProblem {
 public:
  explicit MoveProblem(Eigen::Index handles)
      : handles_(handles),
        normal_(Eigen::MatrixXf::Zero(3 * handles, 3 * handles)),
        pull_(Eigen::VectorXf::Zero(3 * handles)) {}

  /// Each row of `weights` is a point; asks that they all stay, in every direction.
  void hold(const Eigen::MatrixXf& weights) {
    const Eigen::MatrixXf gram = weights.transpose() * weights;
    for (int axis = 0; axis < 3; ++axis) normal_.block(axis * handles_, axis * handles_, handles_, handles_) += gram;
  }

  /// Asks that a point move `distance` along `direction`.
  void push(const Eigen::RowVectorXf& weights, const Vec3& direction, float distance, float trust) {
    std::vector<std::pair<Eigen::Index, float>> terms;
    for (Eigen::Index handle = 0; handle < handles_; ++handle) {
      if (weights[handle] < 1e-3F) continue;
      for (int axis = 0; axis < 3; ++axis)
        terms.emplace_back(axis * handles_ + handle, weights[handle] * direction[axis]);
    }
    for (const auto& [row, factor] : terms) {
      pull_[row] += trust * factor * distance;
      for (const auto& [column, other] : terms) normal_(column, row) += trust * factor * other;
    }
  }

  [[nodiscard]] Eigen::MatrixXf solve() {
    normal_.diagonal().array() += kLeastChange;
    return Eigen::VectorXf(normal_.llt().solve(pull_)).reshaped(handles_, 3);
  }

 private:
  Eigen::Index handles_;
  Eigen::MatrixXf normal_;
  Eigen::VectorXf pull_;
};

/// The umbrella Laplacian of each weight function.
Eigen::MatrixXf bending_of(const Eigen::MatrixXf& weights, const Surface& surface) {
  const std::vector<std::vector<int>> neighbours = geometry::vertex_neighbours(surface);
  Eigen::MatrixXf bending = -weights;
  for (Eigen::Index handle = 0; handle < weights.cols(); ++handle) {
    for (int vertex = 0; vertex < count(neighbours); ++vertex) {
      float sum = 0;
      for (const int other : neighbours[vertex]) sum += weights(other, handle);
      bending(vertex, handle) += sum / static_cast<float>(neighbours[vertex].size());
    }
  }
  return bending;
}

}  // namespace

void fit_landmarks(Surface& surface, const std::vector<Landmark>& landmarks,
                   const std::vector<Silhouette>& silhouettes) {
  if (landmarks.empty()) return;
  const float size = girth(silhouettes);
  const Handles handles = place_handles(surface, landmarks, size);
  const Eigen::MatrixXf weights = geometry::bounded_biharmonic_weights(surface, handles.vertices);
  const std::vector<Vec3> normals = geometry::vertex_normals(surface);
  const auto vertices = static_cast<float>(surface.points.size());

  MoveProblem problem(weights.cols());
  problem.hold((handles.remoteness * (kFarFromLandmarks / vertices)).cwiseSqrt().asDiagonal() * weights);
  // Weights are level at their handles, so handles that disagree would make terraces.
  constexpr float kStiffness = 8e-3F;
  problem.hold(std::sqrt(kStiffness * vertices) * bending_of(weights, surface));
  for (int k = 0; k < count(landmarks); ++k) {
    const int vertex = handles.of_landmark[k];
    const Vec3 move = landmarks[k].point - landmarks[k].from.value_or(surface.points[vertex]);
    problem.push(weights.row(vertex), normals[vertex], move.dot(normals[vertex]), landmarks[k].trust);
    if (!landmarks[k].from) continue;
    const Vec3 along = normals[vertex].unitOrthogonal();
    for (const Vec3& tangent : {along, normals[vertex].cross(along)})
      problem.push(weights.row(vertex), tangent, move.dot(tangent), landmarks[k].trust);
  }
  for (const Silhouette& silhouette : silhouettes) {
    for (int vertex = 0; vertex < count(normals); ++vertex) {
      const float inside = silhouette.depth_inside(silhouette.heading.project(surface.points[vertex]));
      if (inside > 0.015F * size || std::abs(normals[vertex].dot(silhouette.heading.toward)) > 0.15F) continue;
      problem.push(weights.row(vertex), normals[vertex], inside, kOutlineWeight / vertices);
    }
  }
  const Eigen::MatrixXf moves = weights * problem.solve();
  for (int vertex = 0; vertex < count(normals); ++vertex) surface.points[vertex] += moves.row(vertex).transpose();
}

}  // namespace pegbar::builders
