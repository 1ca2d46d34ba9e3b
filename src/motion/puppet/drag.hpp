#pragma once

#include "motion/puppet/holds.hpp"

namespace pegbar::motion {

/// Sweeps of the pins in one step of a drag. With this many a limb follows the hand at a comfortable pace.
inline constexpr int kDragIterations = 10;

/// Inverse kinematics for one drag of a point, from press to release.
class Drag {
 public:
  /// `drawn` is the point, as it was drawn on the piece. `enabled` are the pieces whose pins may turn. The puppet must
  /// outlive this.
  ///
  /// Of the enabled pins round the dragged piece, the farthest from the point is dominant. Those on the dragged side of
  /// it are locked, and the rest turn in order from near it to far. What is `planted` stays put.
  Drag(const Puppet& puppet, const PuppetPose& pose, int piece, const Point2& drawn, const std::vector<int>& enabled,
       std::vector<Hold> planted = {});

  /// Brings the point nearer to the target, and never farther. False once no pin can do that.
  bool step(PuppetPose& pose, const Point2& target, int iterations = kDragIterations) const;

  /// The pins that turn, in their order.
  [[nodiscard]] const std::vector<int>& pins() const { return pins_; }

 private:
  [[nodiscard]] double distance(const PuppetPose& pose, const Point2& target) const;
  [[nodiscard]] bool moves_planted(int pin) const;
  void swing(PuppetPose& pose, int pin, const Point2& target) const;

  const Puppet& puppet_;
  int piece_;
  Point2 drawn_;
  std::vector<Hold> planted_;
  std::vector<int> pins_;
};

/// The pins from a piece to where its limb joins the body.
std::vector<int> limb_pins(const Puppet& puppet, int piece);

}  // namespace pegbar::motion
