#include "builders/shape/depth_order.hpp"

#include <limits>

#include <opencv2/imgproc.hpp>

#include "builders/shape/forms.hpp"
#include "builders/shape/relief.hpp"
#include "core/statistics.hpp"
#include "geometry/pieces.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

// The share of an overlap where the nearer layer must show. Not all: a rounded edge always sinks in a little.
constexpr float kShownShare = 0.8F;
constexpr float kDeepestHinge = 0.85F;  // Of the way from the parent's middle to its surface.
constexpr float kMostTilt = 0.5F;
constexpr float kLargestPaw = 0.25F;  // Of the width of what it lies on.
constexpr float kHingeReach = 1.7F;   // Radii of a marked hinge, within which parts are rounded into each other.

/// The near and far sides of a body.
struct Slab {
  Slab(const Surface& body, const Heading& heading, float step)
      : near(body, heading, step), far(body, Heading(heading.yaw + 180), step) {}

  [[nodiscard]] std::optional<std::pair<float, float>> at(const Vec2& on_plane) const {
    const std::optional<float> front = near.depth_at(on_plane);
    const std::optional<float> back = far.depth_at(Vec2(-on_plane.x(), on_plane.y()));
    if (!front || !back) return std::nullopt;
    return std::pair(-*back, *front);
  }

  /// At the point, or else as near to it as the body comes.
  [[nodiscard]] std::pair<float, float> around(const Vec2& on_plane, const Surface& body) const {
    if (const auto span = at(on_plane)) return *span;
    const Vec3& nearest = *std::min_element(body.points.begin(), body.points.end(), [&](const Vec3& a, const Vec3& b) {
      return (near.heading.project(a) - on_plane).squaredNorm() < (near.heading.project(b) - on_plane).squaredNorm();
    });
    return {near.heading.toward.dot(nearest), near.heading.toward.dot(nearest)};
  }

  Relief near;
  Relief far;
};

/// The shifts in depth that keep the layer order, and how far from the hinge they are needed.
struct Leeway {
  float least = std::numeric_limits<float>::lowest();
  float most = std::numeric_limits<float>::max();
  float lever = 0;
};

/// Within `joined` of the hinge the two are one surface, in no order.
void narrow(Leeway& leeway, const Slab& own, const Slab& other, bool in_front, bool both_sides, const Vec2& hinge,
            float joined) {
  std::vector<float> shifts;
  std::vector<float> levers;
  for (int y = 0; y < own.near.lattice.size.height; ++y) {
    for (int x = 0; x < own.near.lattice.size.width; ++x) {
      const Vec2 point = own.near.lattice.centre(x, y);
      const auto mine = own.at(point);
      const auto theirs = mine ? other.at(point) : std::nullopt;
      if (!theirs || (point - hinge).norm() < joined) continue;
      shifts.push_back(!in_front && both_sides ? theirs->first - mine->first : theirs->second - mine->second);
      levers.push_back((point - hinge).norm());
    }
  }
  if (shifts.empty()) return;
  const float shift = quantile(shifts, in_front ? kShownShare : 1 - kShownShare);
  if (in_front ? shift <= leeway.least : shift >= leeway.most) return;
  (in_front ? leeway.least : leeway.most) = shift;
  leeway.lever = median(levers);
}

/// In profile the layers say only which of two twins is the nearer: they stand evenly about the middle, on the flanks
/// if the near one is drawn over the body and else under it. What has no twin is on the midline, unless it is a limb.
float flank_offset(const Figure& figure, const FigurePart& limb, const PartDrawing& drawing, float room,
                   float own_half) {
  const FigurePart& parent = figure.parts[limb.parent];
  const PartDrawing* body = parent.in_view(drawing.view);
  const PartDrawing* twin = limb.twin == kNone ? nullptr : figure.parts[limb.twin].in_view(drawing.view);
  const bool carries_on = parent.twin != kNone || parent.anatomy >= Anatomy::kArm;
  if (body == nullptr || carries_on || (twin == nullptr && limb.anatomy < Anatomy::kArm)) return 0;
  const bool on_flank = std::max(drawing.order, twin == nullptr ? 0 : twin->order) > body->order;
  const float apart = std::max(on_flank ? kDeepestHinge * room : room - 1.3F * own_half, own_half);
  return drawing.order > (twin == nullptr ? body : twin)->order ? apart : -apart;
}

}  // namespace

void place_by_layers(Figure& figure, int part, Surface& surface, const std::vector<Surface>& placed) {
  FigurePart& limb = figure.parts[part];
  const PartDrawing& drawing = chief_drawing(figure, limb);
  const Heading& heading = drawing.heading;
  if (limb.parent == kNone || placed[limb.parent].triangles.empty()) return;
  const float step = std::max(figure.height, drawing.bounds().sizes().maxCoeff()) / 150;
  const Slab own(surface, heading, step);
  const Vec2 hinge = heading.project(limb.hinge.point);
  const auto [parent_back, parent_front] = Slab(placed[limb.parent], heading, step).around(hinge, placed[limb.parent]);
  const auto [own_back, own_front] = own.around(hinge, surface);
  const float centred = (parent_back + parent_front - own_back - own_front) / 2;

  const bool in_profile = std::abs(heading.toward.x()) > 0.7F;
  const float room = (parent_front - parent_back) / 2;
  Leeway leeway;
  if (in_profile) {
    leeway.least = leeway.most = centred + flank_offset(figure, limb, drawing, room, (own_front - own_back) / 2);
  }
  for (int other = 0; other < count(placed) && !in_profile; ++other) {
    const PartDrawing* theirs = figure.parts[other].in_view(drawing.view);
    if (theirs == nullptr || placed[other].triangles.empty()) continue;
    // Two links of one limb run into each other, whichever is drawn on top.
    const bool same_limb = other == limb.parent && limb.hinge.radius > 0.6F * room &&
                           figure.parts[other].parent != kNone && figure.limbs_of(other).size() == 1;
    if (same_limb) continue;
    // A paw is all joint, and must still show.
    const bool is_paw = drawing.bounds().sizes().maxCoeff() < kLargestPaw * theirs->bounds().sizes().minCoeff();
    const float joined = limb.hints.joint.empty() || is_paw ? 0 : kHingeReach * limb.hinge.radius;
    narrow(leeway, own, Slab(placed[other], heading, step), drawing.order > theirs->order, limb.form == Form::kSheet,
           hinge, joined);
  }
  const float wanted =
      leeway.least <= leeway.most ? std::clamp(centred, leeway.least, leeway.most) : (leeway.least + leeway.most) / 2;
  // The hinge may not leave the parent; what more is needed comes from leaning.
  const float reach =
      limb.form == Form::kSheet ? 1.1F * room : std::max(kDeepestHinge * room, room - (own_front - own_back) / 8);
  const float slack = in_profile ? std::abs(wanted - centred) : reach;
  const float shift = std::clamp(wanted, centred - slack, centred + slack);
  const float tilt = std::clamp((wanted - shift) / std::max(leeway.lever, step), -kMostTilt, kMostTilt);
  const Vec2 along = (drawing.bounds().center() - hinge).normalized();
  for (Vec3& point : surface.points)
    point += heading.toward * (shift + tilt * along.dot(heading.project(point) - hinge));
  limb.hinge.point = heading.lift(hinge, (own_back + own_front) / 2 + shift);
}

void keep_clear(const Figure& figure, const FigurePart& cloth, Surface& surface, const Surface& wearer) {
  constexpr float kClearance = 0.008F;  // Of the figure's height: the cloth's own thickness and a little air.
  constexpr int kDrape = 7;             // Pixels of the lattice, which is 60 across, over which a lift falls away.
  const Heading outside(chief_drawing(figure, cloth).heading.yaw + (belly_sign(figure, cloth) > 0 ? 0.0F : 180.0F));
  const Box2 box = projected_bounds(surface, outside);
  const Relief own(surface, outside, box.sizes().maxCoeff() / 60);
  const Relief under(wearer, outside, own.lattice);
  cv::Mat1f lifts(own.lattice.size, 0.0F);
  cv::subtract(under.nearest.depth + kClearance * figure.height, own.nearest.depth, lifts,
               (own.nearest.triangle >= 0) & (under.nearest.triangle >= 0));
  cv::dilate(cv::max(lifts, 0), lifts, cv::getStructuringElement(cv::MORPH_ELLIPSE, {kDrape, kDrape}));
  cv::GaussianBlur(lifts, lifts, {kDrape + 2, kDrape + 2}, 0);
  for (Vec3& point : surface.points)
    point += outside.toward * image::bilinear(lifts, own.lattice.to_pixels(outside.project(point)));
}

std::optional<Vec3> gap_to_parent(const FigurePart& part, const Surface& surface, const Surface& parent) {
  if (!part.hinge.touches) return std::nullopt;
  const std::vector<Vec3> normals = geometry::vertex_normals(parent);
  std::vector<Vec3> near = surface.points;
  const auto tried = near.begin() + std::min(count(near), 200);
  std::partial_sort(near.begin(), tried, near.end(), [&](const Vec3& a, const Vec3& b) {
    return (a - part.hinge.point).squaredNorm() < (b - part.hinge.point).squaredNorm();
  });
  Vec3 shortest = Vec3::Zero();
  for (auto point = near.begin(); point != tried; ++point) {
    const int vertex = geometry::nearest_vertex(parent, *point);
    const Vec3 gap = parent.points[vertex] - *point;
    if (gap.dot(normals[vertex]) >= 0) return std::nullopt;
    if (point == near.begin() || gap.norm() < shortest.norm()) shortest = gap;
  }
  constexpr float kPastTouch = 0.7F;  // Radii of the hinge past first touch, so that the joint holds when it bends.
  return shortest + shortest.normalized() * part.hinge.radius * kPastTouch;
}

}  // namespace pegbar::builders
