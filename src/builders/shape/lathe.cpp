#include "builders/shape/forms.hpp"
#include "builders/shape/silhouette.hpp"
#include "geometry/isosurface.hpp"
#include "geometry/pieces.hpp"
#include "geometry/remesh.hpp"

namespace pegbar::builders {

bool is_turned(const FigurePart& part) {
  constexpr double kSymmetric = 0.85;  // Of the drawing that its mirror image covers.
  const PartDrawing& drawing = part.drawings.front();
  if (part.anatomy != Anatomy::kOnHead || part.twin != kNone || drawing.islands > 1 || part.pose) return false;
  Mask mirrored;
  cv::flip(drawing.coverage, mirrored, 1);
  return cv::countNonZero((mirrored & drawing.coverage) >= 128) > kSymmetric * drawing.painted;
}

geometry::Surface turned(const PartDrawing& drawing, const Detail& detail) {
  const Silhouette outline = silhouette_of(drawing, detail.cell / 2);
  const Heading& heading = drawing.heading;
  const float axis = outline.bounds.center().x();
  const float reach = outline.bounds.sizes().x() / 2;
  const Vec3 spread(reach, 0, reach);
  const Box3 room(heading.lift({axis, outline.bounds.min().y()}) - spread,
                  heading.lift({axis, outline.bounds.max().y()}) + spread);
  geometry::Volume volume = geometry::Volume::around(room, detail.cell, 0);
  volume.for_each([&](const Vec3& point, float& value) {
    const float aside = heading.project(point).x() - axis;
    const float radius = std::hypot(aside, heading.toward.dot(point)) + 1e-6F;
    // The two edges of a drawing differ, and each passes into the other on the way round.
    value = std::lerp(outline.depth_inside({axis - radius, point.y()}),
                      outline.depth_inside({axis + radius, point.y()}), (1 + aside / radius) / 2);
  });
  const geometry::Surface surface = geometry::without_crumbs(geometry::isosurface(volume), 0.01F);
  return surface.triangles.empty() ? surface : geometry::remesh(surface, detail.triangles);
}

}  // namespace pegbar::builders
