#pragma once

#include <vector>

#include "motion/lift/figure.hpp"

namespace pegbar::motion {

/// What a pose costs as a whole, beyond its joints' habits: a body stands over its feet, and not inside itself.
class Plausibility {
 public:
  explicit Plausibility(const Figure& figure);

  /// For the depth of each joint that is seen.
  [[nodiscard]] float cost(int frame, const std::vector<float>& depths) const;

 private:
  /// The flesh between two joints.
  struct Capsule {
    int from;
    int to;
    float radius;
    float mass;
  };

  [[nodiscard]] float imbalance(int frame, const std::vector<float>& depths) const;
  [[nodiscard]] float overlap(int frame, const std::vector<float>& depths) const;

  const Figure& figure_;
  std::vector<Capsule> capsules_;
  std::vector<std::pair<int, int>> rivals_;  ///< The capsules that can run into each other.
  std::vector<int> soles_;                   ///< Ankles and toes.
};

}  // namespace pegbar::motion
