#include "motion/lift/options.hpp"

#include <cmath>
#include <span>

#include "core/rotation.hpp"

namespace pegbar::motion {
namespace {

constexpr int kTwists = 20;  // Steps of 18 degrees, which is about a joint's spread.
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

/// The rotation vectors from a parent to `size` quaternions, whose x, y, z and w are each a run in `parts`.
/// The vectors' axes are `stride` apart in `turns`.
void turns_from(const Quat& parent, const float* __restrict parts, int size, float* __restrict turns, int stride) {
  const auto [px, py, pz, pw] = std::array{parent.x(), parent.y(), parent.z(), parent.w()};
  for (int index = 0; index < size; ++index) {
    const float x = parts[index];
    const float y = parts[index + size];
    const float z = parts[index + 2 * size];
    const float w = parts[index + 3 * size];
    const float real = pw * w + px * x + py * y + pz * z;
    // Within 5% of the angle over the sine of its half, and with the sign that takes the short way round.
    const float gain = std::copysign(6 / (2 + std::abs(real)), real);
    turns[index] = gain * (pw * x - px * w - py * z + pz * y);
    turns[index + stride] = gain * (pw * y - py * w - pz * x + px * z);
    turns[index + 2 * stride] = gain * (pw * z - pz * w - px * y + py * x);
  }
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
  const int rows = count(own);
  const int pairs = rows * count(parents);
  std::vector<float> parts(std::size_t{4} * rows);
  std::vector<float> turns(std::size_t{3} * pairs);
  for (int index = 0; index < count(parts); ++index) parts[index] = own[index % rows].turn.coeffs()[index / rows];
  for (int column = 0; column < count(parents); ++column) {
    turns_from(parents[column].turn, parts.data(), rows, &turns[static_cast<std::size_t>(column) * rows], pairs);
  }
  Eigen::ArrayXXf table = Eigen::ArrayXXf::Zero(rows, count(parents));
  for (int axis = 0; axis < 3; ++axis)
    add_strains(habit, axis, &turns[static_cast<std::size_t>(axis) * pairs], pairs, table.data());
  for (float& strain : std::span(table.data(), pairs)) strain = std::min(strain, kMostStrain);
  return table;
}

}  // namespace pegbar::motion
