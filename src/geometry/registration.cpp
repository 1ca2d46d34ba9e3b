#include "geometry/registration.hpp"

#include <Eigen/SparseCholesky>

#include "geometry/laplacian.hpp"

namespace pegbar::geometry {
namespace {

/// How far the pull of a closest point spreads, over the root of the area: stiff at first, so that the whole moves
/// before any detail clings to the wrong place.
constexpr float kWideSpread = 0.12F;
constexpr float kNarrowSpread = 0.025F;
constexpr int kRoundsPerSpread = 4;

/// Feature points that are this far from their places, over the root of the area, first pull almost alone.
constexpr float kFarFeatures = 0.08F;
constexpr float kLooseSpread = 2;
constexpr int kRoundsFromAfar = 24;

// Against a weight of 1 for keeping the shape.
constexpr float kFairness = 0.5F;
constexpr double kFeaturePull = 4;
constexpr float kTurnSmoothing = 2e-4F;  // The thesis's alpha.

// A closest point is not believed past this share of the root of the area, or this cosine between the normals.
constexpr float kFarthestMatch = 0.15F;
constexpr float kLeastAlike = 0.4F;

/// Brings `turn` nearer to the rotation that best fits the matrix (Müller et al. 2016).
void turn_toward(const Eigen::Matrix3f& matrix, Quat& turn) {
  for (int step = 0; step < 2; ++step) {
    const Eigen::Matrix3f axes = turn.toRotationMatrix();
    Vec3 torque = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) torque += axes.col(axis).cross(matrix.col(axis));
    const float firmness = std::abs(axes.cwiseProduct(matrix).sum()) + torque.norm();
    if (firmness == 0) return;
    torque /= 2 * firmness;
    turn = (Quat(1, torque.x(), torque.y(), torque.z()) * turn).normalized();
  }
}

class Registration {
 public:
  Registration(const Surface& source, const Surface& target, std::span<const FeaturePoint> features)
      : source_(source),
        target_(target),
        features_(features),
        moved_(source),
        size_(std::sqrt(area(source))),
        target_normals_(vertex_normals(target)),
        target_neighbours_(vertex_neighbours(target)),
        areas_(vertex_areas(source)),
        laplacian_(cotangent_laplacian(source)),
        neighbours_(vertex_neighbours(source)),
        turns_(source.points.size(), Quat::Identity()) {
    for (const Vec3& point : source.points) closest_.push_back(nearest_vertex(target, point));
    for (const Triangle& corners : source.triangles) facets_.push_back(facet_of(source, corners));
  }

  std::vector<Vec3> run() && {
    // The fairness is slight, and is left to the forces: in the matrix it would triple the work.
    Eigen::SparseMatrix<double> system = laplacian_;
    Eigen::VectorXd fixed = system.diagonal();
    for (const FeaturePoint& feature : features_) fixed[feature.vertex] += kFeaturePull;
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
    solver.analyzePattern(system);
    float miss = 0;
    for (const auto& [vertex, place] : features_)
      miss += (place - moved_.points[vertex]).norm() / static_cast<float>(features_.size());
    const bool is_far = miss > kFarFeatures * size_;
    const int rounds = is_far ? kRoundsFromAfar : kRoundsPerSpread;
    for (const float spread : {kLooseSpread, kWideSpread, kNarrowSpread}) {
      if (spread == kLooseSpread && !is_far) continue;
      // A vertex with no closest point is held where it is, so that the matrix does not change from round to round.
      const Eigen::VectorXd pulls = areas_.array() / square(spread * size_) + 1e-6;
      system.diagonal() = fixed + pulls;
      solver.factorize(system);
      for (int round = 0; round < rounds && solver.info() == Eigen::Success; ++round) {
        const Eigen::MatrixXd step = solver.solve(forces(pulls));
        for (int vertex = 0; vertex < count(turns_); ++vertex) moved_.points[vertex] += step.row(vertex).cast<float>();
      }
    }
    return std::move(moved_.points);
  }

 private:
  struct Facet {
    float area = 0;
    Eigen::Matrix3f slopes;  ///< Of the function that is 1 at each corner.
  };

  static Facet facet_of(const Surface& source, const Triangle& corners) {
    const Vec3 doubled = area_vector(source, corners);
    Facet facet{doubled.norm() / 2, Eigen::Matrix3f::Zero()};
    for (int k = 0; k < 3 && std::isnormal(doubled.squaredNorm()); ++k) {
      const Vec3 across = source.points[corners[(k + 2) % 3]] - source.points[corners[(k + 1) % 3]];
      facet.slopes.col(k) = doubled.cross(across) / doubled.squaredNorm();
    }
    return facet;
  }

  [[nodiscard]] Eigen::Matrix3f jacobian_of(int triangle) const {
    const Triangle& corners = moved_.triangles[triangle];
    Eigen::Matrix3f jacobian = Eigen::Matrix3f::Zero();
    for (int k = 1; k < 3; ++k)
      jacobian += (moved_.points[corners[k]] - moved_.points[corners[0]]) * facets_[triangle].slopes.col(k).transpose();
    return jacobian;
  }

  /// The scale and turn of each vertex's spokes and rim, with each turn drawn toward its neighbours'.
  std::vector<Eigen::Matrix3f> similarities(const std::vector<Eigen::Matrix3f>& jacobians) {
    std::vector<Eigen::Matrix3f> sums(turns_.size(), Eigen::Matrix3f::Zero());
    std::vector<Eigen::Matrix3f> around = sums;
    std::vector<float> weights(turns_.size());
    for (int triangle = 0; triangle < count(facets_); ++triangle) {
      for (int k = 0; k < 3; ++k) {
        const int vertex = moved_.triangles[triangle][k];
        sums[vertex] += facets_[triangle].area * jacobians[triangle];
        weights[vertex] += 2 * facets_[triangle].area;
        around[vertex] += turns_[moved_.triangles[triangle][(k + 1) % 3]].toRotationMatrix();
      }
    }
    for (int vertex = 0; vertex < count(turns_); ++vertex) {
      turn_toward(sums[vertex] + kTurnSmoothing * square(size_) * around[vertex], turns_[vertex]);
      const Eigen::Matrix3f turn = turns_[vertex].toRotationMatrix();
      sums[vertex] = (weights[vertex] > 0 ? turn.cwiseProduct(sums[vertex]).sum() / weights[vertex] : 1) * turn;
    }
    return sums;
  }

  /// Along the normal, to the target's tangent plane at the closest vertex; zero if that is not believed.
  Vec3 to_target(int vertex, const Vec3& normal) {
    const auto away = [&](int other) { return (target_.points[other] - moved_.points[vertex]).squaredNorm(); };
    int& closest = closest_[vertex];
    for (int before = -1; before != closest;) {
      before = closest;
      for (const int other : target_neighbours_[before]) closest = away(other) < away(closest) ? other : closest;
    }
    const Vec3& theirs = target_normals_[closest];
    if (away(closest) > square(kFarthestMatch * size_) || theirs.dot(normal) < kLeastAlike) return Vec3::Zero();
    return theirs.dot(target_.points[closest] - moved_.points[vertex]) * theirs;
  }

  /// Minus the gradient of the energy, a row for each vertex. It is the displacement that is kept fair, since to smooth
  /// the points themselves would shrink a tail or a finger.
  Eigen::MatrixXd forces(const Eigen::VectorXd& pulls) {
    std::vector<Eigen::Matrix3f> jacobians(facets_.size());
    for (int triangle = 0; triangle < count(facets_); ++triangle) jacobians[triangle] = jacobian_of(triangle);
    const std::vector<Eigen::Matrix3f> wanted = similarities(jacobians);
    std::vector<Vec3> sums = vertex_normals(moved_);
    for (int vertex = 0; vertex < count(sums); ++vertex)
      sums[vertex] = static_cast<float>(pulls[vertex]) * to_target(vertex, sums[vertex]);
    for (int triangle = 0; triangle < count(facets_); ++triangle) {
      const auto [a, b, c] = moved_.triangles[triangle];
      const Eigen::Matrix3f strain = (wanted[a] + wanted[b] + wanted[c]) / 3 - jacobians[triangle];
      const Eigen::Matrix3f tugs = facets_[triangle].area * strain * facets_[triangle].slopes;
      for (int k = 0; k < 3; ++k) sums[moved_.triangles[triangle][k]] += tugs.col(k);
    }
    for (const auto& [vertex, place] : features_) sums[vertex] += kFeaturePull * (place - moved_.points[vertex]);
    std::vector<Vec3> moves = moved_.points;
    for (int vertex = 0; vertex < count(moves); ++vertex) moves[vertex] -= source_.points[vertex];
    for (int vertex = 0; vertex < count(moves); ++vertex) {
      const auto ring = static_cast<float>(neighbours_[vertex].size());
      Vec3 to_centroid = Vec3::Zero();
      for (const int other : neighbours_[vertex]) to_centroid += (moves[other] - moves[vertex]) / ring;
      sums[vertex] += kFairness * to_centroid;
      for (const int other : neighbours_[vertex]) sums[other] -= kFairness * to_centroid / ring;
    }
    return Eigen::Map<const Eigen::Matrix3Xf>(sums[0].data(), 3, count(sums)).transpose().cast<double>();
  }

  const Surface& source_;
  const Surface& target_;
  std::span<const FeaturePoint> features_;
  Surface moved_;
  float size_;
  std::vector<Vec3> target_normals_;
  std::vector<std::vector<int>> target_neighbours_;
  Eigen::VectorXd areas_;
  Eigen::SparseMatrix<double> laplacian_;
  std::vector<std::vector<int>> neighbours_;
  std::vector<Quat> turns_;
  std::vector<int> closest_;
  std::vector<Facet> facets_;
};

}  // namespace

std::vector<Vec3> register_surface(const Surface& source, const Surface& target,
                                   std::span<const FeaturePoint> features) {
  return area(source) > 0 ? Registration(source, target, features).run() : source.points;
}

}  // namespace pegbar::geometry
