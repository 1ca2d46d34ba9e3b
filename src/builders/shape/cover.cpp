#include <opencv2/imgproc.hpp>

#include "builders/shape/forms.hpp"
#include "builders/shape/outline_fit.hpp"
#include "builders/shape/relief.hpp"
#include "builders/shape/sections.hpp"
#include "builders/sheet/layer_name.hpp"
#include "geometry/isosurface.hpp"
#include "geometry/pieces.hpp"
#include "geometry/remesh.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;
using geometry::swollen;
using geometry::Volume;

constexpr float kThinnest = 0.008F;  // Of the figure's height: how far a cover stands off what it wraps, at least.
constexpr float kSunk = 0.7F;        // Of that, how far it reaches under the surface, so that no light shows between.
constexpr float kWispShare = 0.01F;
constexpr float kCarriesShare = 0.2F;  // Of a cover's area that must lie on a body for it to wrap that body too.

/// How far points lie behind a surface, as one heading sees it. Continuous across the surface's outline.
class Shadow {
 public:
  Shadow(const Surface& surface, const Heading& heading, const Box3& room, float step)
      : relief_(surface, heading, Lattice::around(projected(room, heading), step, 4)) {
    const Mask covered = relief_.nearest.triangle >= 0;
    inside_ = image::signed_distance(covered) * step;
    // Spreading copies whole pixels, so it carries a float as well as a colour.
    Image depths(covered.rows, covered.cols, relief_.nearest.depth.ptr<Pixel>());
    if (cv::countNonZero(covered) == 0) relief_.nearest.depth = 0;
    image::spread_colour(depths, covered);
  }

  [[nodiscard]] float inside(const Vec3& point) const { return image::bilinear(inside_, pixel(point)); }
  [[nodiscard]] float behind(const Vec3& point) const {
    return image::bilinear(relief_.nearest.depth, pixel(point)) - relief_.heading.toward.dot(point);
  }
  [[nodiscard]] float hidden(const Vec3& point) const { return std::min(inside(point), behind(point)); }

 private:
  static Box2 projected(const Box3& room, const Heading& heading) {
    Box2 box;
    for (int k = 0; k < 8; ++k) box.extend(heading.project(room.corner(static_cast<Box3::CornerType>(k))));
    return box;
  }

  [[nodiscard]] Vec2 pixel(const Vec3& point) const {
    return relief_.lattice.to_pixels(relief_.heading.project(point));
  }

  Relief relief_;
  cv::Mat1f inside_;
};

/// Adds what is hidden by `solid` from all four sides.
void add_solid(Volume& volume, const Surface& solid) {
  std::vector<Shadow> sides;
  for (const float yaw : {0.0F, 90.0F, 180.0F, 270.0F})
    sides.emplace_back(solid, Heading(yaw), volume.extent(), volume.cell / 2);
  volume.for_each([&](const Vec3& point, float& value) {
    float inside = 2 * volume.cell;
    for (auto side = sides.begin(); side != sides.end() && inside > value; ++side)
      inside = std::min(inside, side->hidden(point));
    value = std::max(value, inside);
  });
}

/// Whether a cover is drawn over a good share of a body, in the views taken together.
bool lies_on(const FigurePart& cover, const FigurePart& body, float step) {
  double shared = 0;
  double total = 0;
  for (const PartDrawing& drawing : cover.drawings) {
    const Lattice lattice = Lattice::around(drawing.bounds(), step, 0);
    const Mask own = drawing.coverage_on(lattice, 1);
    total += cv::sum(own)[0];
    const PartDrawing* under = body.in_view(drawing.view);
    if (under != nullptr && under->order < drawing.order)
      shared += cv::sum(cv::min(own, under->coverage_on(lattice, 1)))[0];
  }
  return shared > kCarriesShare * total;
}

/// The rounded solid that the cover and its host make together.
Volume bulk_of(const Figure& figure, const FigurePart& cover, const Box3& room, const Detail& detail) {
  std::vector<PartDrawing> both = cover.drawings;
  const std::vector<PartDrawing>& under = figure.parts[cover.parent].drawings;
  both.insert(both.end(), under.begin(), under.end());
  if (shows_depth(cover.drawings)) {
    // Directions that lack the cover would clip it to its host.
    std::erase_if(both, [&](const PartDrawing& drawing) {
      return std::none_of(cover.drawings.begin(), cover.drawings.end(),
                          [&](auto& own) { return own.heading.along(drawing.heading); });
    });
    return solid_from(silhouettes_of(both, detail.cell / 2, Merge::kUnion), detail.cell, room);
  }
  FigurePart whole = cover;
  whole.drawings = {chief_drawing(figure, cover)};
  PartDrawing& drawing = whole.drawings.front();
  if (const PartDrawing* host = figure.parts[cover.parent].in_view(drawing.view)) {
    drawing.set_cel(image::composite(host->cel, drawing.cel));
  }
  const Vec3 toward = drawing.heading.toward;
  const Surface solid = transformed(inflated(figure, whole, {std::min(detail.triangles, 1500), detail.cell}),
                                    Eigen::Isometry3f(Eigen::Translation3f(toward * toward.dot(room.center()))));
  Volume volume = Volume::around(geometry::bounds(solid).extend(room), detail.cell, -2 * detail.cell);
  add_solid(volume, solid);
  return volume;
}

/// The cover's drawings, and their mirror images for the sides that no view shows.
std::vector<PartDrawing> all_round(const Figure& figure, const FigurePart& cover, const Box3& host) {
  std::vector<PartDrawing> drawings = cover.drawings;
  for (const PartDrawing& drawing : cover.drawings) {
    if (auto image = figure.mirror_image(drawing, host.center().x())) drawings.push_back(*image);
  }
  return drawings;
}

}  // namespace

Surface wrapped(const Figure& figure, int part, const std::vector<Surface>& bodies, const Detail& detail) {
  const FigurePart& cover = figure.parts[part];
  const Eigen::Isometry3f to_own = cover.pose.value_or(Eigen::Isometry3f::Identity()).inverse();
  const float thickness = std::max(kThinnest * figure.height, 1.2F * detail.cell);
  const Box3 host = geometry::bounds(transformed(bodies[cover.parent], to_own));
  Volume volume =
      bulk_of(figure, cover, {host.min().array() - 2 * thickness, host.max().array() + 2 * thickness}, detail);
  Surface screen;
  for (int other = 0; other < count(bodies); ++other) {
    if (bodies[other].triangles.empty()) continue;
    if (other != cover.parent && !lies_on(cover, figure.parts[other], 2 * detail.cell)) continue;
    const Surface body = transformed(bodies[other], to_own);
    add_solid(volume, swollen(body, thickness));
    geometry::append(screen, swollen(body, -kSunk * thickness));
  }

  Box2 rows;
  const auto carve = [&](const Heading& heading, const Silhouette& drawn) {
    const Shadow shadow(screen, heading, volume.extent(), detail.cell / 2);
    volume.for_each([&](const Vec3& point, float& value) {
      if (value < -2 * detail.cell) return;
      // Toward the host's rim a cover is seen edge on: the artist need not have drawn its thickness, and a pixel there
      // is a long way on the surface. The views that face the spot decide.
      const float inside = shadow.inside(point);
      const float slack = thickness * (inside > 0 ? smoothstep(8 * thickness, 0, inside)
                                                  : smoothstep(-4 * thickness, -thickness, inside));
      const float shown = drawn.depth_inside(heading.project(point)) + slack;
      value = std::min(value, std::max(shown, shadow.hidden(point)));
    });
  };
  for (const PartDrawing& drawing : all_round(figure, cover, host)) {
    carve(drawing.heading, silhouette_of(drawing, detail.cell / 2));
    rows.extend(drawing.bounds());
  }
  // Deep inside the bodies nothing shows, so the cover stops a little way in.
  Volume core = volume;
  std::fill(core.values.begin(), core.values.end(), -2 * detail.cell);
  add_solid(core, screen);
  const float* within = core.values.data();
  // What the front cannot see is taken to go all round, as hair and belts do. A beard stops at the ears.
  const bool beard = !shows_depth(cover.drawings) && LayerName(cover.name).says(" beard ");
  const float rearmost = beard ? host.center().z() - 0.1F * host.sizes().z() : volume.extent().min().z();
  volume.for_each([&](const Vec3& point, float& value) {
    value = std::min({value, -*within++, point.y() - rows.min().y(), rows.max().y() - point.y(), point.z() - rearmost});
    value = std::max(value, -2 * detail.cell);
  });
  soften(volume);
  Surface surface = geometry::without_crumbs(geometry::isosurface(volume), kWispShare);
  if (surface.triangles.empty()) return surface;
  fair(surface, 3);
  return geometry::remesh(surface, detail.triangles);
}

}  // namespace pegbar::builders
