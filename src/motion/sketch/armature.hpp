#pragma once

#include <vector>

#include "motion/body/body.hpp"

/// The parts of posing by sketch. They work in the camera's axes: right, up and toward the viewer. A cost is the
/// negative logarithm of a likelihood, so that costs of any kind can be added and compared.
namespace pegbar::motion::sketch {

/// What is believed of a joint's rotation vector before any stroke is seen.
struct Habit {
  Vec3 centre = Vec3::Zero();
  Vec3 stiffness = Vec3::Ones();  ///< One over the variance.
  Vec3 least = Vec3::Constant(-2 * kPi);
  Vec3 most = Vec3::Constant(2 * kPi);
  float wall = 0;  ///< The further stiffness beyond `least` and `most`.

  [[nodiscard]] Vec3 excess(const Vec3& turn) const { return turn - turn.cwiseMax(least).cwiseMin(most); }
  [[nodiscard]] float cost(const Vec3& turn) const {
    return (stiffness.dot((turn - centre).cwiseAbs2()) + wall * excess(turn).squaredNorm()) / 2;
  }
};

/// A joint that a sketch can move, or the end of a bone that has no joint there.
struct Node {
  int joint = kNone;
  int parent = kNone;            ///< A node, and an earlier one.
  Vec3 offset = Vec3::Zero();    ///< In the parent's frame, in heights of the body.
  Quat link = Quat::Identity();  ///< From the parent's frame to the one in which this turns.
  Vec3 start = Vec3::Zero();     ///< The rotation vector before posing.
  Habit habit;
  bool elastic = false;  ///< The bone that ends here can be stretched.
};

enum class ChainKind { kSpine, kArm, kLeg, kLoose };

/// Nodes that are drawn as one line, each the parent of the next. All but the spine start at a node of the spine.
struct Chain {
  ChainKind kind = ChainKind::kSpine;
  std::vector<int> nodes;
  int root = 0;               ///< The place in `nodes` of the shoulder or hip. The bones before it make the bar.
  int end = 0;                ///< That of the wrist, ankle or head. The bones after it are often not drawn.
  int twin = kNone;           ///< The chain on the other side, if it has the same shape.
  Vec3 hinge = Vec3::Zero();  ///< Of the joint after `root`; zero if that is no knee or elbow.
};

/// The part of a body that a sketch poses, as one camera sees it.
struct Armature {
  std::vector<Node> nodes;    ///< The hips are first.
  std::vector<Chain> chains;  ///< The spine is first.
  std::vector<int> carriers;  ///< For each joint, the node that it is or rides on.
  int face = kNone;           ///< A node at the middle of the head.
  bool upright = false;
  Quat camera = Quat::Identity();  ///< From the world's axes to the camera's.
  Stance start;
};

/// `yaw` is the camera's, in degrees. Whatever a sketch leaves out stays as it is in `start`.
Armature make_armature(const Body& body, const Stance& start, float yaw);

/// Makes the armature favour a stance, as a storyboard does that follows on from it.
void expect(Armature& armature, const Body& body, const Stance& stance);

/// Whether `node` is `ancestor` or hangs from it.
bool hangs_from(const Armature& armature, int node, int ancestor);

}  // namespace pegbar::motion::sketch
