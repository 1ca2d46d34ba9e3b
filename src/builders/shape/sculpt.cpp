#include "builders/shape/forms.hpp"
#include "builders/shape/landmarks.hpp"
#include "builders/shape/lumps.hpp"
#include "builders/shape/outline_fit.hpp"
#include "builders/shape/sections.hpp"
#include "geometry/isosurface.hpp"
#include "geometry/pieces.hpp"
#include "geometry/remesh.hpp"

namespace pegbar::builders {
namespace {

// Shares of a part's volume under which a loose piece is dropped. Where no drawing has islands, the grid broke it off.
constexpr float kCrumbShare = 0.05F;
constexpr float kIslandShare = 0.001F;
constexpr float kKnuckleShare = 0.7F;  // Of the hinge's clearance, so that it stays under both surfaces.
constexpr float kSocketShare = 0.5F;

/// A ball at a hinge, so that parts which only abut in the drawing still share a core to turn about.
struct Knuckle {
  Vec3 centre;
  float radius;

  [[nodiscard]] Box3 bounds() const { return {centre.array() - radius, centre.array() + radius}; }
  [[nodiscard]] float depth_inside(const Vec3& point) const { return radius - (point - centre).norm(); }
};

/// The part's own, and a smaller one inside that of each limb, so that the two always share the hinge.
std::vector<Knuckle> knuckles_of(const Figure& figure, int index, float cell) {
  const FigurePart& part = figure.parts[index];
  std::vector<Knuckle> knuckles;
  const auto add_one = [&](const FigurePart& limb, float share) {
    if (!limb.hinge.touches || limb.form != Form::kSolid) return;
    const float radius = share * std::max(limb.hinge.clearance, limb.hinge.radius / 2);
    // The grid loses a ball of under a cell or so.
    knuckles.push_back({part.unposed(limb.hinge.point), std::max(radius, std::min(1.5F * cell, limb.hinge.radius))});
  };
  add_one(part, kKnuckleShare);
  for (const int limb : figure.limbs_of(index)) {
    // A limb that one direction alone shows has no depth yet.
    if (shows_depth(figure.parts[limb].drawings)) add_one(figure.parts[limb], kSocketShare);
  }
  return knuckles;
}

/// Joins on a solid that lies within `box`.
void add(geometry::Volume& volume, const Box3& box, const std::function<float(const Vec3&)>& depth_inside) {
  const float band = 2 * volume.cell;
  volume.for_each_in({box.min().array() - band, box.max().array() + band}, [&](const Vec3& point, float& value) {
    value = std::max(value, std::min(depth_inside(point), band));
  });
}

/// The drawings of the parts that carry this one on, as a neck does a head, where the joint is seen from the side.
/// A limb that branches off does not.
std::vector<PartDrawing> sequels_of(const Figure& figure, int index, const Silhouette& silhouette) {
  constexpr float kEndOn = 0.6F;  // Of a part's area behind its neighbour.
  const FigurePart& part = figure.parts[index];
  std::vector<int> neighbours = figure.limbs_of(index);
  if (part.parent != kNone) neighbours.push_back(part.parent);
  const Mask own = silhouette.distance > 0;
  std::vector<PartDrawing> sequels;
  for (const int neighbour : neighbours) {
    const FigurePart& next = figure.parts[neighbour];
    if (next.form != Form::kSolid || next.pose || part.pose) continue;
    if (next.twin != kNone && part.twin == kNone) continue;
    // Where one part stands on another, each row is whole already.
    const Vec2 apart = silhouette.heading.project(next.middle() - part.middle()).cwiseAbs();
    if (apart.x() < 0.6F * apart.y()) continue;
    const auto drawn = std::find_if(next.drawings.begin(), next.drawings.end(),
                                    [&](auto& one) { return one.heading.along(silhouette.heading); });
    if (drawn == next.drawings.end()) continue;
    const PartDrawing sequel =
        drawn->heading.toward.dot(silhouette.heading.toward) > 0 ? *drawn : drawn->mirrored(silhouette.heading.yaw);
    const float shared = static_cast<float>(cv::countNonZero(own & (sequel.coverage_on(silhouette.lattice, 1) > 128)));
    if (shared <
        kEndOn * std::min(static_cast<float>(cv::countNonZero(own)), sequel.area() / square(silhouette.lattice.step)))
      sequels.push_back(sequel);
  }
  return sequels;
}

}  // namespace

bool shows_depth(const std::vector<PartDrawing>& drawings) {
  return std::any_of(drawings.begin(), drawings.end(), [&](const PartDrawing& one) {
    return std::any_of(drawings.begin(), drawings.end(),
                       [&](const PartDrawing& other) { return one.heading.across(other.heading) > kLeastParallax; });
  });
}

PartShape sculpted(const Figure& figure, int part, const Detail& detail) {
  const FigurePart& body = figure.parts[part];
  std::vector<Silhouette> silhouettes = silhouettes_of(body.drawings, detail.cell / 2, Merge::kMean);
  for (Silhouette& silhouette : silhouettes) silhouette.sequels = sequels_of(figure, part, silhouette);
  const std::vector<Knuckle> knuckles = knuckles_of(figure, part, detail.cell);
  Box3 room;
  for (const Knuckle& knuckle : knuckles) room.extend(knuckle.bounds());
  // On a hand, the patches that stick out are fingers, which the silhouettes place better.
  Lumpy lumpy = body.twin == kNone ? find_lumps(body.drawings, silhouettes, detail.cell) : Lumpy{silhouettes, {}};
  add_lobes(lumpy, body.lobes, detail.cell);
  geometry::Volume volume = solid_from(lumpy.body, detail.cell, room);
  for (const geometry::Volume& lump : lumpy.lumps)
    add(volume, lump.extent(), [&](const Vec3& point) { return lump.sample(point); });
  for (const Knuckle& knuckle : knuckles)
    add(volume, knuckle.bounds(), [&](const Vec3& point) { return knuckle.depth_inside(point); });
  soften(volume);

  PartShape shape;
  const bool has_islands =
      std::any_of(body.drawings.begin(), body.drawings.end(), [](auto& one) { return one.islands > 1; });
  shape.surface = geometry::without_crumbs(geometry::isosurface(volume),
                                           has_islands || !lumpy.lumps.empty() ? kIslandShare : kCrumbShare);
  if (shape.surface.triangles.empty()) return shape;
  fair(shape.surface, 3);
  shape.surface = geometry::remesh(shape.surface, detail.triangles);
  const std::vector<Landmark> landmarks = find_landmarks(figure, part, shape.surface, silhouettes);
  fit_landmarks(shape.surface, landmarks, silhouettes);
  for (const Landmark& landmark : landmarks) shape.landmarks.push_back(landmark.point);

  fit_outlines(shape.surface, silhouettes, [&](const Vec3& point) {
    return std::any_of(knuckles.begin(), knuckles.end(),
                       [&](auto& knuckle) { return knuckle.depth_inside(point) > -detail.cell; });
  });
  return shape;
}

}  // namespace pegbar::builders
