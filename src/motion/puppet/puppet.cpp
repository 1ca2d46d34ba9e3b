#include "motion/puppet/puppet.hpp"

#include "rig/transform.hpp"

namespace pegbar::motion {
namespace {

Affine2 flat_map(const Affine& map) {
  return affine_of(map.linear().topLeftCorner<2, 2>().cast<double>(), on_plane(map.translation()));
}

}  // namespace

PuppetPose drawn_pose(const Puppet& puppet) {
  return {puppet.pieces.front().pin, std::vector<double>(puppet.pieces.size()),
          std::vector<bool>(puppet.pieces.size())};
}

Linear2 axes_of(const PuppetPose& pose, int piece) {
  Linear2 axes = turn_by(pose.turns[piece]);
  if (pose.flipped[piece]) axes.col(0) *= -1;
  return axes;
}

Point2 point_on(const Puppet& puppet, const PuppetPose& pose, int piece, const Point2& drawn) {
  Point2 point = pose.place;
  for (const Point2* from = &drawn; piece != kNone; piece = puppet.pieces[piece].parent) {
    point += axes_of(pose, piece) * (*from - puppet.pieces[piece].pin);
    from = &puppet.pieces[piece].pin;
  }
  return point;
}

double pin_angle(const Puppet& puppet, const PuppetPose& pose, int piece) {
  const int parent = puppet.pieces[piece].parent;
  const double turn = pose.turns[piece] - (parent == kNone ? 0 : pose.turns[parent]);
  return pose.flipped[piece] ? -turn : turn;
}

double excess_at(const Puppet& puppet, const PuppetPose& pose, int piece, double by) {
  const Piece& own = puppet.pieces[piece];
  // Limits mean nothing between a piece that is mirrored and one that is not.
  if (!own.limits || own.parent == kNone || pose.flipped[piece] != pose.flipped[own.parent]) return 0;
  const double way = pose.flipped[piece] ? -1 : 1;
  const double angle = pin_angle(puppet, pose, piece) + way * by;
  return way * (std::clamp(angle, own.limits->first, own.limits->second) - angle);
}

void turn_side(const Puppet& puppet, PuppetPose& pose, int pin, int pressed, double angle) {
  const bool outward = puppet.carries(pin, pressed);
  const double wanted = outward ? angle : -angle;
  const double bend = wanted + excess_at(puppet, pose, pin, wanted);
  if (!outward) turn_whole(pose, pin_of(puppet, pose, pin), -bend);
  for (int piece = pin; piece < puppet.pieces[pin].end; ++piece) pose.turns[piece] += bend;
}

void turn_whole(PuppetPose& pose, const Point2& pivot, double angle) {
  pose.place = pivot + turn_by(angle) * (pose.place - pivot);
  for (double& turn : pose.turns) turn += angle;
}

void flip_side(const Puppet& puppet, PuppetPose& pose, int pin, int pressed) {
  if (!puppet.carries(pin, pressed)) flip_whole(pose, pin_of(puppet, pose, pin));
  for (int piece = pin; piece < puppet.pieces[pin].end; ++piece) {
    pose.turns[piece] *= -1;
    pose.flipped[piece].flip();
  }
}

void flip_whole(PuppetPose& pose, const Point2& pivot) {
  pose.place.x() = 2 * pivot.x() - pose.place.x();
  for (double& turn : pose.turns) turn *= -1;
  pose.flipped.flip();
}

std::vector<int> way_between(const Puppet& puppet, int from, int to) {
  std::vector<int> way;
  for (; !puppet.carries(from, to); from = puppet.pieces[from].parent) way.push_back(from);
  const auto climbed = std::ssize(way);
  for (; to != from; to = puppet.pieces[to].parent) way.push_back(to);
  way.push_back(from);
  std::reverse(way.begin() + climbed, way.end());
  return way;
}

rig::Pose character_pose(const Character& character, const Puppet& puppet, const PuppetPose& pose) {
  rig::Pose posed = rig::rest_pose(character);
  const std::vector<Affine> rest = rig::world_transforms(character, posed);
  for (int index = 0; index < count(puppet.pieces); ++index) {
    const Piece& piece = puppet.pieces[index];
    const int above = character.joints[piece.joint].parent;
    const Affine2 from_world = above == kNone ? Affine2::Identity() : flat_map(rest[above]).inverse();
    const Linear2 bend =
        piece.parent == kNone ? axes_of(pose, index) : axes_of(pose, piece.parent).transpose() * axes_of(pose, index);
    Transform& joint = posed.joints[piece.joint];
    const Point2 place = piece.parent == kNone ? from_world * pose.place : on_plane(joint.translation);
    joint = rig::to_transform(
        in_space(affine_of(from_world.linear() * bend * flat_map(rest[piece.joint]).linear(), place)));
  }
  return posed;
}

std::vector<Affine2> moves_in(const Character& character, const Puppet& puppet, const rig::Pose& pose) {
  const std::vector<Affine> rest = rig::world_transforms(character, rig::rest_pose(character));
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Affine2> moves;
  moves.reserve(puppet.pieces.size());
  for (const Piece& piece : puppet.pieces)
    moves.push_back(flat_map(world[piece.joint]) * flat_map(rest[piece.joint]).inverse());
  return moves;
}

}  // namespace pegbar::motion
