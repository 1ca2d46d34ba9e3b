#include <map>

#include "builders/cutout/armature.hpp"
#include "core/lists.hpp"

namespace pegbar::cutout {
namespace {

constexpr int kStepsPerCurve = 24;  // Chords this short are within 0.1% of a half circle's length.

/// A path, measured along its length. An open one goes straight on past its ends.
class Road {
 public:
  Road(const Attachment& path, std::vector<Point2> vertices)
      : vertices_(std::move(vertices)), closed_(path.closed), curves_(count(vertices_) / 3 - (closed_ ? 0 : 1)) {
    const bool measured = count(path.lengths) >= curves_;
    steps_ = measured ? 1 : kStepsPerCurve;
    Point2 last = at_share(0).first;
    for (int step = 1; step <= curves_ * steps_; ++step) {
      const Point2 next = at_share(static_cast<double>(step) / steps_).first;
      distances_.push_back(measured ? path.lengths[step - 1] : distances_.back() + (next - last).norm());
      last = next;
    }
  }

  [[nodiscard]] double length() const { return distances_.back(); }

  /// The point, and the way that the path runs there.
  [[nodiscard]] std::pair<Point2, Point2> at(double distance) const {
    if (closed_ && length() > 0) distance -= length() * std::floor(distance / length());
    const double within = std::max(std::min(distance, length()), 0.0);
    const auto next = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, within);
    const double step = static_cast<double>(next - distances_.begin() - 1) +
                        std::clamp((within - next[-1]) / std::max(*next - next[-1], 1e-9), 0.0, 1.0);
    const auto [point, way] = at_share(step / steps_);
    return {point + (distance - within) * way, way};
  }

 private:
  /// From 0 at the first knot, 1 for each curve.
  [[nodiscard]] std::pair<Point2, Point2> at_share(double share) const {
    const int curve = std::clamp(static_cast<int>(share), 0, curves_ - 1);
    const auto point = [&](int k) { return vertices_[(3 * curve + 1 + k) % count(vertices_)]; };
    const double t = share - curve;
    const double s = 1 - t;
    const Point2 early = s * s * point(0) + 2 * s * t * point(1) + t * t * point(2);
    const Point2 late = s * s * point(1) + 2 * s * t * point(2) + t * t * point(3);
    // A handle may lie on its knot.
    return {s * early + t * late, (late == early ? Point2(point(2) - point(1)) : Point2(late - early)).normalized()};
  }

  std::vector<Point2> vertices_;
  bool closed_;
  int curves_;
  int steps_ = 1;
  std::vector<double> distances_{0};
};

/// How far along the path it is from each bone to the next.
std::vector<double> gaps_of(const Constraint& constraint, const Armature& armature, double path_length) {
  const double spacing = armature.dials()[constraint.dials + kSpacing];
  const auto scale = [&](int bone) { return armature.world(bone).linear().col(0).norm(); };
  const auto length = [&](int bone) { return armature.rig().bones[bone].length * scale(bone); };
  double total = 0;
  for (const int bone : constraint.bones) total += length(bone);
  return mapped(constraint.bones, [&](int bone) {
    using enum Constraint::Spacing;
    if (constraint.spacing == kShare) return spacing * path_length;
    if (constraint.spacing == kProportional) return total > 0 ? spacing * path_length * length(bone) / total : 0;
    return spacing * scale(bone) + (constraint.spacing == kLength ? length(bone) : 0);
  });
}

}  // namespace

void apply_path(const Constraint& constraint, Armature& armature) {
  using enum Constraint::Heading;
  const float* const dials = &armature.dials()[constraint.dials];
  const Slot& slot = armature.rig().slots[constraint.target];
  const int shown = shown_in(slot, armature.dials());
  if (shown == kNone || slot.attachments[shown].kind != Attachment::Kind::kPath) return;
  if (dials[kMixRotation] == 0 && dials[kMixX] == 0 && dials[kMixY] == 0) return;
  const Attachment& path = slot.attachments[shown];
  const Road road(path, vertices_of(path, armature.dials(), [&](int bone) { return armature.world(bone); }));
  const std::vector<double> gaps = gaps_of(constraint, armature, road.length());
  const double offset =
      constraint.offsets[kRotation] * kDegree * (armature.world(slot.bone).linear().determinant() < 0 ? -1 : 1);

  // Each is placed from where it was before any of them moved.
  std::vector<Affine2> worlds = mapped(constraint.bones, [&](int bone) { return armature.world(bone); });
  double distance = dials[kPosition] * (constraint.position_is_share ? road.length() : 1);
  Point2 place = road.at(distance).first;
  for (int i = 0; i < count(worlds); ++i) {
    Affine2& world = worlds[i];
    const double length = armature.rig().bones[constraint.bones[i]].length * world.linear().col(0).norm();
    Point2 next = road.at(distance + gaps[i]).first;
    const Point2 way =
        constraint.heading == kTangent || gaps[i] < 1e-5 ? road.at(distance).second : Point2(next - place);
    world.translation() += (place - world.translation()).cwiseProduct(Point2(dials[kMixX], dials[kMixY]));
    if (constraint.heading == kChainScale && length > 0) {
      world.linear().col(0) *= std::max(1 + ((next - place).norm() / length - 1) * dials[kMixRotation], 1e-4);
    }
    if (constraint.heading == kChain && offset == 0)
      next += (place + length * way.normalized() - next) * dials[kMixRotation];
    world.linear() =
        turn_by(dials[kMixRotation] * short_way(angle_from(world.linear().col(0), way) + offset)) * world.linear();
    place = next;
    distance += gaps[i];
  }
  std::map<int, int> top_down;
  for (int i = 0; i < count(worlds); ++i) top_down[constraint.bones[i]] = i;
  for (const auto& [bone, i] : top_down) armature.set_world(bone, worlds[i]);
}

}  // namespace pegbar::cutout
