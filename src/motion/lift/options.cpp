#include "motion/lift/options.hpp"

#include <cmath>

#include "core/rotation.hpp"

namespace pegbar::motion {
namespace {

constexpr int kTwists = 20;  // Steps of 18 degrees, which is about a joint's spread. A multiple of four.
constexpr int kMostOptions = 2 * kTwists;
constexpr float kMostStrain = 30;  // Of one joint, so that one impossible limb does not wrench the whole body round.

// How far a stick's end may lie from where its pivot aims it, as shares of its length.
constexpr float kOwnGive = 0.04F;
constexpr float kBorrowedGive = 0.3F;
constexpr float kMisfitKnee = 6;  // Past this the cost grows slowly, since a joint that was taken for rigid may not be.

constexpr float kLeanCost = 2;  // For each radian that the trunk leans, and again if that is backward.

/// A stick as one option has it.
struct Aim {
  Vec3 rest;
  Vec3 seen;
  Vec3 weights;  ///< Inverse variances along the camera's axes.
};

Aim aim_of(const Figure& figure, const Pivot& pivot, const Stick& stick, int frame) {
  const Depth depth = depth_of(figure, stick, frame);
  const float give = stick.rest.norm() * (pivot.owns ? kOwnGive : kBorrowedGive);
  const float across = square(length_error(figure)) + square(give) + square(guesswork(figure, stick, frame));
  const Vec2 seen = in_picture(figure, stick, frame);
  return {stick.rest, {seen.x(), seen.y(), depth.size}, {1 / across, 1 / across, 1 / (across + square(depth.doubt))}};
}

/// The ring of turns that aim the sticks' common axis, starting at the twist that fits them best.
void add_ring(const std::vector<Aim>& aims, unsigned toward, std::vector<Option>& options) {
  Vec3 axis = Vec3::Zero();
  Vec3 image = Vec3::Zero();
  for (const Aim& aim : aims) {
    const float share = aim.rest.dot(axis) < 0 ? -1 : 1;
    axis += share * aim.rest;
    image += share * aim.seen;
  }
  axis.normalize();
  const Quat swing = rotation_between(axis, image);
  float sine = 0;
  float cosine = 1e-12F;
  for (const Aim& aim : aims) {
    const Vec3 seen = swing.conjugate() * aim.seen;
    sine += axis.dot(aim.rest.cross(seen));
    cosine += aim.rest.dot(seen) - aim.rest.dot(axis) * seen.dot(axis);
  }
  Quat turn = swing * rotation_by(axis * (aims.size() > 1 ? std::atan2(sine, cosine) : 0));
  const Quat step = rotation_by(axis * (2 * kPi / kTwists));
  for (int twist = 0; twist < kTwists; ++twist, turn *= step) {
    float misfit = 0;
    for (const Aim& aim : aims) misfit += (turn * aim.rest - aim.seen).cwiseAbs2().dot(aim.weights) / 2;
    options.push_back({turn, toward, kMisfitKnee * std::log1p(misfit / kMisfitKnee)});
  }
}

/// The first of each ring stays, so that every choice of toward and away remains open.
void keep_best(std::vector<Option>& options) {
  const int rings = count(options) / kTwists;
  if (count(options) <= kMostOptions) return;
  for (int ring = 1, first = kTwists; ring < rings; ++ring, first += kTwists) std::swap(options[ring], options[first]);
  std::ranges::stable_sort(options.begin() + rings, options.end(), {}, &Option::cost);
  options.resize(kMostOptions);
}

/// Trunks stand upright more often than not, and lean forward sooner than back; soles face the ground.
float gravity_cost(const Body& body, int joint, const Quat& turn) {
  const Vec3 up = turn.conjugate() * Vec3::UnitY();
  if (joint == body.hips || joint == body.chest) {
    return kLeanCost * ((up - Vec3::UnitY()).norm() + std::max(up.z(), 0.0F));
  }
  return body.bones[joint].role == Role::kFoot ? std::abs(up.x()) : 0;
}

}  // namespace

std::vector<Option> options_of(const Figure& figure, const Pivot& pivot, int frame) {
  if (pivot.sticks.empty()) return {Option()};
  std::vector<Aim> aims;
  aims.reserve(pivot.sticks.size());
  for (const int stick : pivot.sticks) aims.push_back(aim_of(figure, pivot, figure.sticks[stick], frame));
  std::vector<Option> options;
  for (unsigned toward = 0; toward < 1U << aims.size(); ++toward) {
    for (unsigned bit = 0; bit < aims.size(); ++bit) {
      aims[bit].seen.z() = std::copysign(aims[bit].seen.z(), (toward >> bit & 1U) != 0 ? 1.0F : -1.0F);
    }
    add_ring(aims, toward, options);
  }
  keep_best(options);
  for (Option& option : options) option.cost += gravity_cost(figure.body, pivot.joint, option.turn);
  return options;
}

Eigen::ArrayXXf strain_table(const Habit& habit, const std::vector<Option>& own, const std::vector<Option>& parents) {
  Eigen::ArrayXXf table(own.size(), parents.size());
  for (int row = 0; row < count(own); row += 4) {
    std::array<Four, 4> turns;
    for (int lane = 0; lane < 4; ++lane) {
      for (int part = 0; part < 4; ++part) turns[part][lane] = own[row + lane].turn.coeffs()[part];
    }
    const auto& [x, y, z, w] = turns;
    for (int column = 0; column < count(parents); ++column) {
      const Quat& p = parents[column].turn;
      const Four real = p.w() * w + p.x() * x + p.y() * y + p.z() * z;
      // Within 5% of the angle over the sine of its half, and with the sign that takes the short way round.
      const Four gain = 6 * real / (real.abs() * (2 + real.abs()) + 1e-12F);
      table.col(column).segment<4>(row) = strain(habit, 0, gain * (p.w() * x - p.x() * w - p.y() * z + p.z() * y)) +
                                          strain(habit, 1, gain * (p.w() * y - p.y() * w - p.z() * x + p.x() * z)) +
                                          strain(habit, 2, gain * (p.w() * z - p.z() * w - p.x() * y + p.y() * x));
    }
  }
  return table.min(kMostStrain);
}

}  // namespace pegbar::motion
