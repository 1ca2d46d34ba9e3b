#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plane.hpp"
#include "rig/pose.hpp"

/// Flat puppets, after Chansavang and others' WaKu. Lengths are metres with y up, and angles radians anticlockwise.
namespace pegbar::motion {

/// What moves as one: a joint of the character, with the parts that it carries. Its points are as they were drawn.
struct Piece {
  std::string name;
  int joint = 0;
  int parent = kNone;  ///< The tree has a top only so that it can be stored: any pin can be the pivot.
  int end = 0;         ///< It carries the pieces after it, up to this one.
  int children = 0;
  Point2 pin = Point2::Zero();  ///< To its parent, which goes by the piece's name or by `pin_name`.
  std::string pin_name = {};
  std::optional<std::pair<double, double>> limits = {};
  double lean = 1;  ///< The sign of the way that its pin bends when it has to choose.
  std::vector<Point2> hull = {};
  Point2 centre = Point2::Zero();
  Point2 tip = Point2::Zero();  ///< Its far end.
  std::string tip_name = {};
  bool bears_weight = true;  ///< False for what is loose, and for a bone that carries no paint among those that do.
  int order = 0;             ///< Of its nearest part.
};

struct Puppet {
  std::vector<Piece> pieces;  ///< Depth first, from the trunk.
  double height = 1;
  double ground = 0;
  float yaw = 0;  ///< As in Puppetry.

  [[nodiscard]] bool carries(int carrier, int carried) const {
    return carried >= carrier && carried < pieces[carrier].end;
  }

  /// Whether two pieces are on the same side of a third's pin.
  [[nodiscard]] bool is_with(int first, int second, int divider) const {
    return carries(divider, first) == carries(divider, second);
  }
};

/// Pins cannot come apart, since only angles are kept.
struct PuppetPose {
  Point2 place = Point2::Zero();  ///< Of the first piece's pin.
  std::vector<double> turns;      ///< In the world, from the drawing, with all their winding.
  std::vector<bool> flipped;      ///< Mirrored left to right before it is turned.
};

/// The character must be flat, and have a joint.
Puppet puppet_of(const Character& character);

PuppetPose drawn_pose(const Puppet& puppet);

/// From the drawing's directions to those of the posed piece.
Linear2 axes_of(const PuppetPose& pose, int piece);

/// Where a point that was drawn on a piece is now.
Point2 point_on(const Puppet& puppet, const PuppetPose& pose, int piece, const Point2& drawn);
inline Point2 pin_of(const Puppet& puppet, const PuppetPose& pose, int piece) {
  return point_on(puppet, pose, piece, puppet.pieces[piece].pin);
}

/// How far a piece's pin is turned from the drawing, as its limits count it.
double pin_angle(const Puppet& puppet, const PuppetPose& pose, int piece);

/// The least change of a piece's turn against its parent's that brings the pin within its limits, after one of `by`.
double excess_at(const Puppet& puppet, const PuppetPose& pose, int piece, double by = 0);

/// Forward kinematics: turns exactly the side of a pin that has the pressed piece, as far as the pin's limits allow.
void turn_side(const Puppet& puppet, PuppetPose& pose, int pin, int pressed, double angle);
void turn_whole(PuppetPose& pose, const Point2& pivot, double angle);

/// Mirrors left to right about the pin, or the point.
void flip_side(const Puppet& puppet, PuppetPose& pose, int pin, int pressed);
void flip_whole(PuppetPose& pose, const Point2& pivot);

/// The pieces on the way from one to another, with both.
std::vector<int> way_between(const Puppet& puppet, int from, int to);

/// The character's own pose that shows this one.
rig::Pose character_pose(const Character& character, const Puppet& puppet, const PuppetPose& pose);

/// For each piece, how a pose of the character has moved it from the drawing.
std::vector<Affine2> moves_in(const Character& character, const Puppet& puppet, const rig::Pose& pose);

}  // namespace pegbar::motion
