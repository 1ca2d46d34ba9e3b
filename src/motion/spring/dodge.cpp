#include "motion/spring/dodge.hpp"

#include <cmath>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "motion/spring/spring.hpp"

namespace pegbar::motion {
namespace {

constexpr int kProbes = 24;
constexpr int kDodgeRounds = 4;
constexpr float kLongestDodge = radians(20);  // The push is worked out as if the turn were small.
constexpr float kLeastFleshLever = 0.3F;      // Of the bone's length: nearer the joint, flesh is rooted in the body.

class Dodger {
 public:
  Dodger(const Body& body, const std::vector<Solid>& solids, const Link& link)
      : body_(body), solids_(solids), link_(link), probes_(thinned(link.points, kProbes)) {
    probes_.push_back(link.arm);
    for (const Vec3& point : thinned(body.bones[link.joint].hull, kProbes)) probes_.push_back(point);
    std::erase_if(probes_, [&](const Vec3& probe) { return probe.norm() < kLeastFleshLever * link.length; });
    for (const Vec3& probe : probes_) reach_ = std::max(reach_, (probe - link.arm / 2).norm());
    for (const Solid& solid : solids) {
      const Affine at_rest = to_solid(body.rest, solid);
      as_drawn_.push_back(mapped(probes_, [&](const Vec3& probe) { return solid.way_out(at_rest * probe).distance; }));
    }
  }

  /// Answers the worst clash, then the worst that is left.
  [[nodiscard]] Vec3 dodge(const Stance& stance, float floor) const {
    Vec3 turn = Vec3::Zero();
    for (int round = 0; round < kDodgeRounds; ++round) {
      const Vec3 step = worst_push(stance, floor, turn);
      if (step.isZero()) break;
      turn += softly_bounded(step, kLongestDodge);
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
    const Vec3 middle = stance.points[link_.joint] + stance.turns[link_.joint] * (turned * link_.arm / 2);
    for (int index = 0; index < count(solids_); ++index) {
      if (!solids_[index].may_be_within(reach_, middle, stance)) continue;
      const Affine affine = to_solid(stance, solids_[index]);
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
  const std::vector<Solid>& solids_;
  const Link& link_;
  std::vector<Vec3> probes_;
  float reach_ = 0;                           ///< Of the probes, from the middle of the arm.
  std::vector<std::vector<float>> as_drawn_;  ///< For each solid, how deep each probe is at rest.
};

}  // namespace

Curves dodges(const Body& body, const Surroundings& around, const Link& link, const Take& take) {
  const Dodger dodger(body, around.solids, link);
  Curves turns = Curves::Zero(count(take.frames), 3);
  for (const int frame : around.frames)
    set_vector(turns, frame, dodger.dodge(take.frames[frame], around.floors[frame]));
  return turns;
}

}  // namespace pegbar::motion
