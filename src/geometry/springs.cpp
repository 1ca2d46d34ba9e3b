#include "geometry/springs.hpp"

#include <Eigen/SparseCholesky>

#include "core/math.hpp"

namespace pegbar::geometry {

struct SpringNet::Factors {
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
};

SpringNet::SpringNet(std::span<const double> anchors, std::vector<Tie> ties) : ties_(std::move(ties)) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(anchors.size() + 4 * ties_.size());
  for (int point = 0; point < count(anchors); ++point) entries.emplace_back(point, point, anchors[point]);
  for (const auto& [from, to, stiffness] : ties_) {
    entries.insert(entries.end(),
                   {{from, from, stiffness}, {to, to, stiffness}, {from, to, -stiffness}, {to, from, -stiffness}});
  }
  Eigen::SparseMatrix<double> matrix(count(anchors), count(anchors));
  matrix.setFromTriplets(entries.begin(), entries.end());
  const auto factors = std::make_shared<Factors>();
  factors->solver.compute(matrix);
  factors_ = factors;
}

std::vector<std::complex<float>> SpringNet::shifts(std::span<const std::complex<float>> wanted) const {
  std::vector<std::complex<float>> shifts(factors_->solver.rows());
  for (const std::complex<float> axis : {std::complex<float>(1, 0), std::complex<float>(0, 1)}) {
    Eigen::VectorXd forces = Eigen::VectorXd::Zero(count(shifts));
    for (int tie = 0; tie < count(ties_); ++tie) {
      const double force = ties_[tie].stiffness * (wanted[tie] * std::conj(axis)).real();
      forces[ties_[tie].to] += force;
      forces[ties_[tie].from] -= force;
    }
    const Eigen::VectorXd solved = factors_->solver.solve(forces);
    for (int point = 0; point < count(shifts); ++point) shifts[point] += static_cast<float>(solved[point]) * axis;
  }
  return shifts;
}

}  // namespace pegbar::geometry
