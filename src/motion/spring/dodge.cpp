#include "motion/spring/dodge.hpp"

#include <cmath>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "motion/spring/spring.hpp"

namespace pegbar::motion {
namespace {

constexpr int kFaces = 42;
constexpr int kProbes = 24;
constexpr int kRounds = 4;
constexpr float kLongestStep = radians(20);  // The push is worked out as if the turn were small.
constexpr float kLeastLever = 0.3F;          // Of the bone's length: nearer the joint, flesh is rooted in the body.

/// A bone's flesh as the space behind planes that face every way.
class Solid {
 public:
  Solid(int joint, const std::vector<Vec3>& points) : joint_(joint) {
    Box3 box;
    for (const Vec3& point : points) box.extend(point);
    centre_ = box.center();
    for (const Vec3& point : points) radius_ = std::max(radius_, (point - centre_).norm());
    for (int face = 0; face < kFaces; ++face) {
      // A Fibonacci spiral spreads the directions evenly.
      const float y = 1 - static_cast<float>(2 * face + 1) / kFaces;
      const float round = 2 * kPi * std::numbers::phi_v<float> * static_cast<float>(face);
      const float across = std::sqrt(1 - y * y);
      Face& made = faces_[face] = {Vec3(across * std::cos(round), y, across * std::sin(round)), 0};
      for (const Vec3& point : points) made.distance = std::max(made.distance, made.normal.dot(point - centre_));
    }
  }

  struct Face {
    Vec3 normal;
    float distance = 0;
  };

  /// The way out from a point and how far it is, which is 0 from outside.
  [[nodiscard]] Face way_out(const Vec3& point) const {
    const Vec3 from_centre = point - centre_;
    Face nearest{from_centre, radius_ - from_centre.norm()};
    for (const Face& face : faces_) {
      if (nearest.distance <= 0) return {face.normal, 0};
      const float depth = face.distance - face.normal.dot(from_centre);
      if (depth < nearest.distance) nearest = {face.normal, depth};
    }
    return {nearest.normal.normalized(), std::max(nearest.distance, 0.0F)};
  }

  [[nodiscard]] int joint() const { return joint_; }
  [[nodiscard]] bool is_within(float distance, const Vec3& point) const {
    return (point - centre_).norm() < distance + radius_;
  }

 private:
  int joint_;
  Vec3 centre_;
  float radius_ = 0;
  std::array<Face, kFaces> faces_;
};

class Dodger {
 public:
  Dodger(const Body& body, const std::vector<Flesh>& flesh, const std::vector<int>& solids, const Link& link)
      : body_(body), link_(link), probes_(thinned(link.points, kProbes)) {
    probes_.push_back(link.arm);
    for (const Vec3& point : thinned(body.bones[link.joint].hull, kProbes)) probes_.push_back(point);
    std::erase_if(probes_, [&](const Vec3& probe) { return probe.norm() < kLeastLever * link.length; });
    for (const Vec3& probe : probes_) reach_ = std::max(reach_, probe.norm());
    for (const int joint : solids) {
      const Solid& solid = solids_.emplace_back(joint, flesh[joint].points);
      const Affine at_rest = to_solid(body.rest, solid);
      as_drawn_.push_back(mapped(probes_, [&](const Vec3& probe) { return solid.way_out(at_rest * probe).distance; }));
    }
  }

  /// Answers the worst clash, then the worst that is left.
  [[nodiscard]] Vec3 dodge(const Stance& stance, float floor) const {
    Vec3 turn = Vec3::Zero();
    for (int round = 0; round < kRounds; ++round) {
      const Vec3 step = worst_push(stance, floor, turn);
      if (step.isZero()) break;
      turn += softly_bounded(step, kLongestStep);
    }
    return turn;
  }

 private:
  [[nodiscard]] Affine to_solid(const Stance& stance, const Solid& solid) const {
    const Eigen::Matrix3f back = flesh_matrix(body_, stance, solid.joint()).inverse();
    Affine affine = Affine::Identity();
    affine.linear() = back * stance.turns[link_.joint].toRotationMatrix();
    affine.translation() = back * (stance.points[link_.joint] - stance.points[solid.joint()]);
    return affine;
  }

  [[nodiscard]] Vec3 worst_push(const Stance& stance, float floor, const Vec3& turn) const {
    const Eigen::Matrix3f turned = rotation_by(turn).toRotationMatrix();
    Vec3 worst = Vec3::Zero();
    const auto consider = [&](const Vec3& probe, const Vec3& normal, float depth) {
      if (depth <= 0) return;
      const Vec3 lever = (turned * probe).cross(normal);
      // Damped, since a push straight at the joint turns nothing.
      const Vec3 push = lever * depth / (lever.squaredNorm() + 0.1F * probe.squaredNorm());
      const Vec3 owed = link_.duty(probe.norm()) * (push + turn.dot(push.normalized()) * push.normalized());
      const Vec3 left = std::clamp((owed - turn).dot(push.normalized()), 0.0F, push.norm()) * push.normalized();
      if (left.squaredNorm() > worst.squaredNorm()) worst = left;
    };
    for (int index = 0; index < count(solids_); ++index) {
      const Affine affine = to_solid(stance, solids_[index]);
      if (!solids_[index].is_within(reach_, affine.translation())) continue;
      const Eigen::Matrix3f linear = affine.linear() * turned;
      for (int i = 0; i < count(probes_); ++i) {
        const auto [normal, depth] = solids_[index].way_out(linear * probes_[i] + affine.translation());
        if (depth > 0) consider(probes_[i], affine.linear().transpose() * normal, depth - as_drawn_[index][i]);
      }
    }
    const Vec3 up = stance.turns[link_.joint].conjugate() * Vec3::UnitY();
    for (const Vec3& probe : probes_)
      consider(probe, up, floor - stance.points[link_.joint].y() - up.dot(turned * probe));
    return worst;
  }

  const Body& body_;
  const Link& link_;
  std::vector<Vec3> probes_;
  float reach_ = 0;
  std::vector<Solid> solids_;
  std::vector<std::vector<float>> as_drawn_;  ///< For each solid, how deep each probe is at rest.
};

}  // namespace

Curves dodges(const Body& body, const std::vector<Flesh>& flesh, const std::vector<int>& solids, const Link& link,
              const Take& take, const std::vector<float>& floors) {
  const Dodger dodger(body, flesh, solids, link);
  Curves turns(count(take.frames), 3);
  for (int frame = 0; frame < count(take.frames); ++frame) {
    set_vector(turns, frame, dodger.dodge(take.frames[frame], floors[frame]));
  }
  return turns;
}

}  // namespace pegbar::motion
