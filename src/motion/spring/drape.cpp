#include "motion/spring/drape.hpp"

#include <cmath>

#include "core/lists.hpp"

namespace pegbar::motion {
namespace {

constexpr int kCells = 16;  // Along each side of the map of a cloth.
constexpr int kClothPoints = 250;
constexpr float kCollarDepth = 0.1F;  // In heights below the shoulders: cloth from lower down is no cape.
constexpr int kHemPoints = 60;
constexpr float kGap = 0.015F;  // In heights. Takes up the difference between skinned cloth and stiff pieces.
// Whatever is this far round from the cloth is beside its hinge and not under it.
constexpr float kFadeTurn = radians(80);
constexpr float kMostTurn = radians(115);

/// A cloth as seen from its hinge: for each place along the hinge and distance from it, how far round the cloth lies.
class Drape {
 public:
  Drape(const Link& link, const Vec3& outward, float gap) : link_(link), gap_(gap) {
    axes_.row(1) = link.arm.normalized();
    axes_.row(0) = link.arm.cross(outward).normalized();
    axes_.row(2) = hinge().cross(link.arm.normalized());
    const std::vector<Vec3> points = thinned(link.points, kClothPoints);
    const std::vector<Vec3> places = mapped(points, [&](const Vec3& point) {
      const Vec3 own = axes_ * point;
      return Vec3(own.x(), own.tail<2>().norm(), std::atan2(own.z(), own.y()));
    });
    for (const Vec3& place : places) box_.extend(place.head<2>());
    const float fringe = 0.1F * box_.sizes().norm() + gap;
    box_ = Box2(box_.min() - Vec2::Constant(fringe), box_.max() + Vec2::Constant(fringe));
    for (int node = 0; node < count(nodes_); ++node) {
      const Eigen::Vector2i cell(node % (kCells + 1), node / (kCells + 1));
      nodes_[node] = survey(places, box_.min() + box_.sizes().cwiseProduct(cell.cast<float>()) / kCells, fringe);
    }
  }

  /// A positive turn about this lifts the cloth.
  [[nodiscard]] Vec3 hinge() const { return axes_.row(0); }
  /// From the link's axes to: along the hinge, down the cloth, and outward.
  [[nodiscard]] const Eigen::Matrix3f& axes() const { return axes_; }

  struct Clash {
    float turn = 0;    ///< That would put the cloth over the point.
    float weight = 0;  ///< How much that matters; 0 if the cloth would miss it.
  };

  /// For a point in the axes above.
  [[nodiscard]] Clash clash(const Vec3& point) const {
    const Vec2 place(point.x(), point.tail<2>().norm());
    const Vec2 cell = (place - box_.min()).cwiseQuotient(box_.sizes()) * kCells;
    if (cell.minCoeff() < 0 || cell.maxCoeff() >= kCells || !std::isnormal(place.y())) return {};
    const Eigen::Vector2i whole = cell.cast<int>();
    const Vec2 part = cell - whole.cast<float>();
    const auto in_row = [&](int row) {
      const int node = row * (kCells + 1) + whole.x();
      return Vec4(nodes_[node] + part.x() * (nodes_[node + 1] - nodes_[node]));
    };
    const Vec4 cloth = (1 - part.y()) * in_row(whole.y()) + part.y() * in_row(whole.y() + 1);
    const float beyond = cloth.x() * point.z() - cloth.y() * point.y() + gap_;
    if (cloth.z() == 0 || beyond <= 0) return {};
    const float turn = std::atan2(beyond, cloth.x() * point.y() + cloth.y() * point.z());
    return {turn, cloth.z() * smoothstep(kMostTurn, kFadeTurn, turn)};
  }

 private:
  /// The cosine and sine of the cloth's angle at a place, and how much a point there matters.
  [[nodiscard]] Vec4 survey(const std::vector<Vec3>& places, const Vec2& at, float fringe) const {
    float nearest = fringe;
    float angle = 0;
    float total = 0;
    for (const Vec3& place : places) {
      const float distance = (place.head<2>() - at).norm();
      const float closeness = 1 / square(square(0.05F + square(distance / fringe)));
      nearest = std::min(nearest, distance);
      angle += closeness * place.z();
      total += closeness;
    }
    // Close to the hinge no turn helps.
    const float leverage = smoothstep(0.25F * link_.length, 0.7F * link_.length, at.y());
    const float weight = smoothstep(fringe, 0.4F * fringe, nearest) * leverage * link_.duty(at.y());
    return {std::cos(angle / total), std::sin(angle / total), weight, 0};
  }

  const Link& link_;
  float gap_;
  Eigen::Matrix3f axes_;
  Box2 box_;
  std::array<Vec4, std::size_t{kCells + 1} * (kCells + 1)> nodes_;
};

/// A head is above a cape, and arms are under a cape but outside a skirt or a bib.
bool lies_under(const Body& body, int solid, const Link& link, const Vec3& outward) {
  if (body.bones[solid].role == Role::kHead) return descends(body, link.joint, solid);
  const Limb* arm = arm_of(body, solid);
  if (arm == nullptr) return true;
  int top = link.joint;
  while (body.bones[top].parent != kNone && is_loose(body.bones[body.bones[top].parent].role))
    top = body.bones[top].parent;
  const Stance neutral = neutral_stance(body);
  return outward.z() < 0 && neutral.points[top].y() > neutral.points[arm->upper].y() - kCollarDepth * body.height;
}

/// From a solid bone's flesh to the drape's axes.
Affine solid_to_drape(const Body& body, const Stance& stance, int solid, const Link& link, const Drape& drape) {
  const Eigen::Matrix3f to_drape = drape.axes() * stance.turns[link.joint].conjugate().toRotationMatrix();
  Affine affine = Affine::Identity();
  affine.linear() = to_drape * flesh_matrix(body, stance, solid);
  affine.translation() = to_drape * (stance.points[solid] - stance.points[link.joint]);
  return affine;
}

/// The least lift that brings a point which is under the floor back up to it; 0 if it is above, or no lift would.
float lift_from_floor(const Vec3& point, const Vec3& up, float floor) {
  if (up.dot(point) >= floor) return 0;
  // As the cloth turns, the point's height is a sine wave.
  const Vec2 wave(up.y() * point.y() + up.z() * point.z(), up.z() * point.y() - up.y() * point.z());
  const float level = (floor - up.x() * point.x()) / wave.norm();
  if (!std::isfinite(level) || level >= 1) return 0;
  float turn = std::atan2(wave.y(), wave.x()) - std::acos(std::max(level, -1.0F));
  if (turn < -1e-3F) turn += 2 * kPi;
  return turn * smoothstep(kMostTurn, kFadeTurn, turn);
}

}  // namespace

std::optional<Vec3> outer_side(const Body& body, const Link& first) {
  if (body.bones[first.joint].role != Role::kCloth || first.points.empty()) return std::nullopt;
  // A sleeve has no one side that faces out.
  if (arm_of(body, first.joint) != nullptr) return std::nullopt;
  const Stance neutral = neutral_stance(body);
  Vec3 middle = Vec3::Zero();
  for (const Vec3& point : first.points) middle += point / count(first.points);
  middle += neutral.points[first.joint];
  const Vec3 along = first.arm.normalized();
  const auto distance = [&](int joint) { return (neutral.points[joint] - middle).norm(); };
  Vec3 outward = middle - neutral.points[std::ranges::min(body.spine, {}, distance)];
  outward -= outward.dot(along) * along;
  // A skirt on a single chain is all round the body.
  if (outward.norm() < 0.02F * body.height) return std::nullopt;
  return outward.normalized();
}

Curves lifts_for_cloth(const Body& body, const Surroundings& around, const Link& link, const Vec3& outward,
                       const Take& take) {
  const Drape drape(link, outward, kGap * body.height);
  std::vector<float> lifts(take.frames.size());
  for (const Solid& solid : around.solids) {
    if (!lies_under(body, solid.joint(), link, outward)) continue;
    const std::vector<Vec3>& points = solid.outline();
    const Affine at_rest = solid_to_drape(body, body.rest, solid.joint(), link, drape);
    const std::vector<float> as_drawn =
        mapped(points, [&](const Vec3& point) { return drape.clash(at_rest * point).turn; });
    for (const int frame : around.frames) {
      const Affine to_drape = solid_to_drape(body, take.frames[frame], solid.joint(), link, drape);
      for (int i = 0; i < count(points); ++i) {
        const Drape::Clash clash = drape.clash(to_drape * points[i]);
        lifts[frame] = std::max(lifts[frame], clash.weight * (clash.turn - as_drawn[i]));
      }
    }
  }
  Curves turns = Curves::Zero(count(lifts), 3);
  const std::vector<Vec3> hem = thinned(link.points, kHemPoints);
  for (const int frame : around.frames) {
    const Stance& stance = take.frames[frame];
    const Vec3 up = drape.axes() * (stance.turns[link.joint].conjugate() * Vec3::UnitY());
    const float floor = around.floors[frame] - stance.points[link.joint].y();
    for (const Vec3& point : hem) {
      lifts[frame] = std::max(lifts[frame], link.duty(point.norm()) * lift_from_floor(drape.axes() * point, up, floor));
    }
    set_vector(turns, frame, lifts[frame] * drape.hinge());
  }
  return turns;
}

}  // namespace pegbar::motion
