#include "builders/flat/complete/hidden_shapes.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/complete/masks.hpp"
#include "builders/sheet/names.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// In radii of a joint: how far from it a contact is still the joint, and not a limb lying along the body.
constexpr float kJointReach = 1.5F;
constexpr float kWidestBall = 1.15F;
constexpr float kThinEdge = 0.7F;
constexpr float kBridged = 2.5F;  // Half the widest gap in a body that an arm may hide.
constexpr float kTucked = 0.4F;
constexpr float kSocket = 0.45F;  // Short, so that a parent's stump stays inside a limb that has swung away.

/// A point for every pixel along a line.
std::vector<Vec2> steps_along(const std::vector<Vec2>& line) {
  std::vector<Vec2> points;
  for (int k = 0; k + 1 < count(line); ++k) {
    const int steps = std::clamp(cvCeil((line[k + 1] - line[k]).norm()), 1, 1000);
    for (int step = 0; step < steps; ++step) points.emplace_back(line[k] + (line[k + 1] - line[k]) * step / steps);
  }
  if (!line.empty()) points.push_back(line.back());
  return points;
}

Mask nearer_than(const std::vector<FlatPart>& parts, const FlatPart& part) {
  Mask nearer(part.visible.size(), 0);
  for (const FlatPart& other : parts) {
    if (other.order > part.order) nearer |= other.visible;
  }
  return nearer;
}

Mask hull_of(const Mask& mask) {
  std::vector<cv::Point> points;
  cv::findNonZero(mask, points);
  Mask hull(mask.size(), 0);
  if (points.empty()) return hull;
  std::vector<cv::Point> corners;
  cv::convexHull(points, corners);
  cv::fillConvexPoly(hull, corners, 255);
  return hull;
}

bool is_cloth(const FlatPart& part) {
  return anatomy_named(part.name) == Anatomy::kCloth;
}

/// A body is convex and reaches its limbs' joints, but for where the paper shows that it is not.
Mask body_of(const std::vector<FlatPart>& parts, int index, const Mask& paper) {
  const FlatPart& part = parts[index];
  Mask points = part.visible.clone();
  if (is_cloth(part) && !part.line.empty()) {
    for (const float side : {-1.0F, 1.0F}) add_disc(points, part.line.front() + Vec2(side * part.radius, 0), 1);
    return hull_of(points);
  }
  for (const FlatPart& limb : parts) {
    if (limb.parent == index && limb.line.size() > 2) add_disc(points, limb.line.front(), kSocket * limb.radius);
  }
  const Mask hull = hull_of(points);
  const cv::Mat1f distance = image::distance_from(points);
  Mask body = hull & (distance <= image::distance_from(paper & image::swollen(hull, -1.5F)));
  // It goes right on under an arm that crosses it, but only a little way under one that hangs beside its waist.
  Mask arms(hull.size(), 0);
  float radius = 0;
  for (const FlatPart& arm : parts) {
    if (arm.parent != index || anatomy_named(arm.name) != Anatomy::kArm) continue;
    arms |= arm.visible;
    radius = std::max(radius, arm.radius);
  }
  if (radius > 0)
    body.setTo(0, arms & (image::distance_from(distance > kBridged * radius) < (kBridged - kTucked) * radius));
  return body;
}

/// A limb runs on along its line at the width that it has where it shows.
Mask tube_of(const FlatPart& limb) {
  const cv::Mat1f depth = image::depth_within(limb.visible);
  const std::vector<Vec2> points = steps_along(limb.line);
  std::vector<float> radii = mapped(points, [&](const Vec2& point) { return image::nearest(depth, point); });
  std::erase(radii, 0.0F);
  const float radius = quantile(radii, 0.6F, limb.radius);
  Mask tube(limb.visible.size(), 0);
  for (const Vec2& point : points) {
    if (image::nearest(depth, point) < radius / 2 && (point - points.back()).norm() > radius)
      add_disc(tube, point, radius);
  }
  return tube;
}

/// The discs that fit in `room` and have their centres in `centres`.
Mask discs_at(const Mask& centres, const cv::Mat1f& room, float widest) {
  std::vector<cv::Point> points;
  cv::findNonZero(centres, points);
  Mask discs(centres.size(), 0);
  for (const cv::Point& point : points)
    add_disc(discs, Vec2(point.x + 0.5, point.y + 0.5), std::min(room(point), widest));
  return discs;
}

/// Rounds a limb and its parent into each other with discs that touch their common outline, so that the two inflate
/// to one thickness where they meet. `root` runs from the joint to where the limb first shows.
void round_into(const FlatPart& limb, const std::vector<Vec2>& root, const Mask& parent, HiddenShape own,
                HiddenShape parents) {
  const cv::Mat1f room = image::depth_within(limb.visible | parent | parents.covered | own.covered);
  Mask near_joint(parent.size(), 0);
  for (const Vec2& end : {root.front(), root.back()}) add_disc(near_joint, end, kJointReach * limb.radius + 2);
  const Mask limb_side = limb.visible & image::swollen(parent, 1) & near_joint;
  const Mask parent_side = parent & image::swollen(limb.visible, 1) & near_joint;
  const cv::Mat1f own_depth = image::depth_within(limb.visible | parent);
  Mask ball = discs_at(limb_side, kSocket * own_depth, limb.radius);
  // A head or an ear turns little, and a whole ball would come out through the chest or the face.
  const bool swings = limb.line.size() > 2 && anatomy_named(limb.name) != Anatomy::kOnHead;
  if (swings) {
    // Discs that are centred off the limb's middle would make it a mushroom.
    Mask middle(parent.size(), 0);
    add_disc(middle, root.back(), limb.radius / 2 + 2);
    ball |= discs_at(limb_side & middle, own_depth, kWidestBall * limb.radius);
  }
  for (const Vec2& point : root)
    add_disc(ball, point, (swings ? 1 : kSocket) * std::min(image::nearest(room, point), limb.radius));
  // Near its edge the parent is thin, and the ball comes through it.
  const Mask buried = image::swollen(parent | parents.covered, -kThinEdge * limb.radius);
  own.joined.setTo(255, ball & ~buried);
  own.covered.setTo(0, ball);
  own.covered.setTo(255, ball & buried & ~limb.visible);
  parents.joined.setTo(255, discs_at(parent_side, kSocket * room, kWidestBall * limb.radius));
}

/// Works in a window round the joint.
void join(FlatPart limb, const FlatPart& parent, const HiddenShape& own, const HiddenShape& parents) {
  constexpr float kWindow = 4;  // Radii.
  std::vector<Vec2> root = steps_along(limb.line);
  const auto shows = std::ranges::find_if(root, [&](auto& point) { return image::nearest(limb.visible, point) != 0; });
  if (shows == root.end()) return;
  root.erase(shows + 1, root.end());
  const cv::Rect around =
      cv::boundingRect(mapped(root, [](const Vec2& point) { return cv::Point2f(point.x(), point.y()); }));
  const cv::Rect window = widened(around, cvCeil(kWindow * limb.radius) + 4, limb.visible.size());
  if (window.empty()) return;
  for (Vec2& point : root) point -= Vec2(window.x, window.y);
  limb.visible = limb.visible(window);
  round_into(limb, root, parent.visible(window), {own.covered(window), own.joined(window)},
             {parents.covered(window), parents.joined(window)});
}

}  // namespace

std::vector<HiddenShape> hidden_shapes(const std::vector<FlatPart>& parts) {
  if (parts.empty()) return {};
  Mask paper(parts.front().visible.size(), 255);
  for (const FlatPart& part : parts) paper &= ~part.visible;
  std::vector<HiddenShape> shapes(parts.size());
  parallel_for(count(parts), [&](int index) {
    const FlatPart& part = parts[index];
    const bool is_limb = part.parent != kNone && part.line.size() > 2 && !is_cloth(part);
    const Mask guess = is_limb ? tube_of(part) : body_of(parts, index, paper);
    Mask hiding = nearer_than(parts, part);
    if (anatomy_named(part.name) == Anatomy::kOnHead && part.parent != kNone) hiding &= ~parts[part.parent].visible;
    shapes[index] = {guess & hiding, Mask(paper.size(), 0)};
  });
  for (int index = 0; index < count(parts); ++index) {
    const int parent = parts[index].parent;
    // A head is round under its ears, though they are drawn behind it.
    if (parent != kNone && anatomy_named(parts[index].name) == Anatomy::kOnHead)
      shapes[parent].joined |= hull_of(parts[parent].visible) & parts[index].visible;
    if (parent != kNone && !is_cloth(parts[index])) join(parts[index], parts[parent], shapes[index], shapes[parent]);
  }
  return shapes;
}

}  // namespace pegbar::builders
