#include <opencv2/imgproc.hpp>

#include "builders/shape/forms.hpp"
#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "geometry/inflate.hpp"
#include "geometry/pieces.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr float kGrazing = 0.35F;  // The cosine below which a drawing is stretched threefold on the surface.

/// The host's triangles under one drawing of a decal.
struct Footprint {
  PartDrawing drawing;
  std::vector<float> pixels;  ///< Of the drawing, on each triangle.
  float total = 0;
};

Footprint footprint_of(const PartDrawing& drawing, const Surface& host, float step) {
  const Relief relief(host, drawing.heading, Lattice::around(drawing.bounds(), step, 2));
  const Mask paint = drawing.coverage_on(relief.lattice, 2);
  Footprint footprint{drawing, std::vector<float>(host.triangles.size())};
  for (int y = 0; y < paint.rows; ++y) {
    for (int x = 0; x < paint.cols; ++x) {
      const int triangle = relief.nearest.triangle(y, x);
      if (paint(y, x) == 0 || triangle < 0) continue;
      footprint.pixels[triangle] += static_cast<float>(paint(y, x));
      footprint.total += static_cast<float>(paint(y, x));
    }
  }
  return footprint;
}

/// The mean over a footprint of some measure of each triangle's normal.
template <class Measure>
float mean_over(const Footprint& footprint, const Surface& host, const std::vector<Vec3>& normals,
                const Measure& measure) {
  float sum = 0;
  for (int t = 0; t < count(host.triangles); ++t) {
    if (footprint.pixels[t] > 0) sum += footprint.pixels[t] * measure(normals[host.triangles[t][0]]);
  }
  return sum / std::max(footprint.total, 1.0F);
}

/// The decal's drawings, and for a face with no other half drawn, their mirror images.
std::vector<PartDrawing> candidates(const Figure& figure, const FigurePart& decal, const Surface& host) {
  std::vector<PartDrawing> drawings = decal.drawings;
  if (decal.anatomy != Anatomy::kFace || decal.twin != kNone) return drawings;
  for (const PartDrawing& drawing : decal.drawings) {
    if (auto image = figure.mirror_image(drawing, geometry::bounds(host).center().x())) drawings.push_back(*image);
  }
  return drawings;
}

/// With a margin of one ring, so that the patch's own edge falls where the drawing is clear.
std::vector<bool> with_margin(const Surface& host, const std::vector<bool>& chosen) {
  std::vector<bool> touched(host.points.size());
  for (int t = 0; t < count(chosen); ++t) {
    for (const int corner : host.triangles[t]) touched[corner] = touched[corner] || chosen[t];
  }
  return mapped(host.triangles, [&](const Triangle& corners) {
    return touched[corners[0]] || touched[corners[1]] || touched[corners[2]];
  });
}

}  // namespace

PartShape patch_on(const Figure& figure, const FigurePart& decal, const Surface& host, float lift) {
  const std::vector<Vec3> normals = geometry::vertex_normals(host);
  std::vector<std::pair<float, Footprint>> ranked;
  for (const PartDrawing& drawing : candidates(figure, decal, host)) {
    Footprint footprint =
        footprint_of(drawing, host, std::max(figure.height, drawing.bounds().sizes().maxCoeff()) / 600);
    const float facing =
        mean_over(footprint, host, normals, [&](const Vec3& normal) { return normal.dot(drawing.heading.toward); });
    // The reference view is the one that the artist drew with most care.
    const float favour = (drawing.view == figure.reference ? 1.5F : 1) * (drawing.borrowed ? 0.01F : 1);
    if (footprint.total > 0) ranked.emplace_back(footprint.total * facing * favour, std::move(footprint));
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](auto& a, auto& b) { return a.first > b.first; });

  // One drawing is enough for an eye, and a second could only show it twice. Another is taken if it has much that
  // those before it see badly or not at all, such as the corner of a mouth that runs along a snout.
  PartShape shape;
  std::vector<bool> chosen(host.triangles.size());
  for (const auto& [merit, footprint] : ranked) {
    const float least_facing = footprint.drawing.borrowed ? 0 : 2 * kGrazing;
    const float unseen =
        mean_over(footprint, host, normals, [&, toward = footprint.drawing.heading.toward](const Vec3& normal) {
          const auto sees = [&](const PartDrawing& taken) { return normal.dot(taken.heading.toward) > kGrazing; };
          return normal.dot(toward) > least_facing && std::none_of(shape.paint.begin(), shape.paint.end(), sees) ? 1.0F
                                                                                                                 : 0.0F;
        });
    if (!shape.paint.empty() && unseen < 0.4F) continue;
    shape.paint.push_back(footprint.drawing);
    for (int t = 0; t < count(chosen); ++t) chosen[t] = chosen[t] || footprint.pixels[t] > 0;
  }
  if (shape.paint.empty()) return shape;

  const Surface raised = geometry::swollen(host, 0.75F * lift);
  shape.surface = geometry::thickened(geometry::excerpt(raised, with_margin(host, chosen)), 0.25F * lift);
  return shape;
}

}  // namespace pegbar::builders
