#pragma once

#include "builders/turning/turnaround.hpp"

namespace pegbar::builders {

/// Takes each troupe from its agreed plane to where the artist has it, at the stations and between them. A part that is
/// drawn in two poses swings from the one to the other about its hinge, and carries what hangs from it.
class Stances {
 public:
  /// Both must outlive it.
  Stances(const Turnaround& turnaround, const Figure& figure);

  /// A share `t` of the way from a station to the next.
  [[nodiscard]] Eigen::Affine2f at(int troupe, int station, float t) const;

 private:
  /// Its hinge, on its own agreed plane.
  [[nodiscard]] Vec2 pivot(int troupe, const Heading& heading) const;
  /// Where its parent puts that.
  [[nodiscard]] Vec2 socket(int troupe, int station, float t) const;
  [[nodiscard]] Eigen::Affine2f out_of_sight(int troupe, int station) const;

  const Turnaround& turnaround_;
  const Figure& figure_;
  std::vector<std::vector<Eigen::Affine2f>> drawn_;  ///< By troupe and station.
};

}  // namespace pegbar::builders
