#pragma once

#include <vector>

#include "motion/lift/banded.hpp"
#include "motion/lift/footfalls.hpp"
#include "motion/lift/habit.hpp"

namespace pegbar::motion {

/// Joints that are solved together: the trunk, or a limb.
struct Chain {
  std::vector<int> joints;  ///< Each after its parent.
  std::vector<int> moved;   ///< The first joint, and then the children of them all, each after its parent.
};

/// One step of Gauss and Newton's method for a chain over a span of frames. The unknowns are a small turn of each
/// joint in the camera's space, which does not carry its children round with it; so frames meet only joint by joint.
class ChainStep {
 public:
  ChainStep(const Figure& figure, const Chain& chain, Span span, Turns& turns);

  /// Draws the points to where they were seen, wherever in the picture that leaves the chain.
  void add_points(int frame);

  /// Does nothing for a joint that the chain does not move.
  void add_pin(int frame, const FootPin& pin);

  /// Draws a joint toward its usual turn, by turning it or its parent, whichever are in the chain.
  void add_habit(int frame, int joint, const Habit& habit);

  /// Keeps the angular velocity of the joint at `place` in the chain from changing. The frame may be beside the span.
  void add_inertia(int frame, int place, float weight);

  /// Solves, and changes the turns.
  void take();

 private:
  /// One of the joints that are moved. The weight and the force are summed over all that it carries.
  struct Point {
    int above = kNone;  ///< Its parent, among the points.
    int place = kNone;  ///< And in the chain.
    Vec3 arm = Vec3::Zero();
    Vec3 force = Vec3::Zero();
    float weight = 0;
  };

  void weigh_points(int frame);
  [[nodiscard]] int unknown(int frame, int place) const { return (frame - span_.first) * width_ + 3 * place; }
  void add_torque(int frame, int place, const Vec3& torque);
  void add_block(int frame, int row, int column, const Eigen::Matrix3f& block);

  const Figure& figure_;
  const Chain& chain_;
  Span span_;
  Turns& turns_;
  int width_;
  float frame_weight_;
  std::vector<Point> points_;
  BandedSystem system_;
};

}  // namespace pegbar::motion
