#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

namespace pegbar::geometry {

/// Points of the plane that are tied to each other and to their places, factored once.
class SpringNet {
 public:
  struct Tie {
    int from = 0;
    int to = 0;
    double stiffness = 1;
  };

  /// `anchors` has the stiffness, over 0, with which each point is held in its place.
  SpringNet(std::span<const double> anchors, std::vector<Tie> ties);

  /// How far each point moves when each tie would have its `to` shifted from its `from` by so much.
  [[nodiscard]] std::vector<std::complex<float>> shifts(std::span<const std::complex<float>> wanted) const;

 private:
  struct Factors;

  std::vector<Tie> ties_;
  std::shared_ptr<const Factors> factors_;
};

}  // namespace pegbar::geometry
