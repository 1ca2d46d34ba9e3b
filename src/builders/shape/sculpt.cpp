#include "builders/shape/forms.hpp"
#include "builders/shape/landmarks.hpp"
#include "builders/shape/outline_fit.hpp"
#include "builders/shape/sections.hpp"
#include "geometry/isosurface.hpp"
#include "geometry/pieces.hpp"
#include "geometry/remesh.hpp"
float knob(const char* name, float value);

namespace pegbar::builders {
namespace {

constexpr float kCrumbShare = 0.002F;  // Of a part's volume; a robot's floating eyebrow is more.
constexpr float kKnuckleShare = 0.7F;  // Of the hinge's clearance, so that it stays under both surfaces.

/// A ball at the hinge, so that parts which only abut in the drawing still share a core to turn about.
struct Knuckle {
  Vec3 centre;
  float radius;

  [[nodiscard]] float depth_inside(const Vec3& point) const { return radius - (point - centre).norm(); }
};

void add(geometry::Volume& volume, const Knuckle& knuckle) {
  for (int y = 0; y < volume.size.y(); ++y) {
    if (std::abs(volume.position(0, y, 0).y() - knuckle.centre.y()) > knuckle.radius + 3 * volume.cell) continue;
    for (int z = 0; z < volume.size.z(); ++z) {
      for (int x = 0; x < volume.size.x(); ++x) {
        float& value = volume.values[volume.index(x, y, z)];
        value = std::max(value, std::min(knuckle.depth_inside(volume.position(x, y, z)), 2 * volume.cell));
      }
    }
  }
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
  const std::vector<Silhouette> silhouettes = silhouettes_of(body.drawings, detail.cell / 2, Merge::kMean);
  const Knuckle knuckle{body.hinge.point, kKnuckleShare * body.hinge.clearance};
  Box3 room;
  if (knuckle.radius > detail.cell)
    room = Box3(knuckle.centre.array() - knuckle.radius, knuckle.centre.array() + knuckle.radius);
  geometry::Volume volume = solid_from(silhouettes, detail.cell, room);
  if (!room.isEmpty()) add(volume, knuckle);
  soften(volume);

  PartShape shape;
  shape.surface = geometry::without_crumbs(geometry::isosurface(volume), kCrumbShare);
  if (shape.surface.triangles.empty()) return shape;
  fair(shape.surface, knob("FAIR", 3));
  shape.surface = geometry::remesh(shape.surface, detail.triangles);
  const std::vector<Landmark> landmarks = find_landmarks(figure, part, shape.surface, silhouettes);
  fit_landmarks(shape.surface, landmarks, silhouettes);
  shape.landmarks = count(landmarks);
  if (knob("FIT", 1))
    fit_outlines(shape.surface, silhouettes,
                 [&](const Vec3& point) { return knuckle.depth_inside(point) > -detail.cell; });
  return shape;
}

}  // namespace pegbar::builders
