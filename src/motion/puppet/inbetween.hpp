#pragma once

#include "motion/puppet/holds.hpp"

namespace pegbar::motion {

/// A point as it was drawn on a piece.
struct PointOn {
  int piece = 0;
  Point2 drawn = Point2::Zero();
};

/// The poses between two keys that are flipped alike. Each piece turns evenly, with all its winding, and whatever is in
/// the same place at both keys stays there. If nothing is, the piece that moves least goes in a straight line.
class Inbetweens {
 public:
  /// `planted` are holds that both keys meet, and `pivot` is a point that the animator turned the puppet about.
  /// The puppet must outlive this.
  Inbetweens(const Puppet& puppet, PuppetPose from, PuppetPose to, std::vector<Hold> planted = {},
             const std::optional<PointOn>& pivot = {});

  /// 0 is the first key, and 1 the second.
  [[nodiscard]] PuppetPose at(double share) const;

 private:
  [[nodiscard]] double travel_of(const PointOn& point) const;
  void find_still(const std::optional<PointOn>& pivot);

  const Puppet& puppet_;
  PuppetPose from_;
  PuppetPose to_;
  PointOn anchor_;
  std::vector<Hold> still_;  ///< Those that must stay come first.
  int must_stay_ = 0;
};

}  // namespace pegbar::motion
