#include "raster/outline.hpp"

#include "core/parallel.hpp"

namespace pegbar::raster {
namespace {

/// How far outside a contour to look for what is behind it, in pixels: just past the error of snapping.
constexpr float kProbe = 0.02F;

/// Gaps at which the line starts and reaches its full width, as shares of the subject's size. The first is above
/// the roughness of a mesh, and the second below the thickness of a limb.
constexpr float kLeastGap = 0.003F;
constexpr float kFullGap = 0.02F;

/// A gap is measured square to the surface behind, or any bump on a grazing surface would have a deep one. This
/// floor on the cosine keeps the line where a limb crosses the rim of the body.
constexpr float kLeastCosine = 0.3F;

/// A dab's length over the root of the line's width: short enough that a taper shows no steps.
constexpr float kDabLength = 0.6F;

/// An edge of a mesh, in pixels, with the surface to one side of it only.
struct Contour {
  Vec3 from;
  Vec3 to;
  Vec2 inward;
};

std::vector<Contour> find_contours(const Batch& batch) {
  const std::vector<Vec3> points = project(batch.points);
  std::vector<Winding> windings(batch.triangles.size());
  std::ranges::transform(batch.triangles, windings.begin(), [&](const Triangle& t) {
    return winding_of({points[t[0]], points[t[1]], points[t[2]]});
  });
  const Winding front = front_winding(batch);
  std::vector<Contour> contours;
  for (int triangle = 0; triangle < count(batch.neighbours); ++triangle) {
    const Winding winding = windings[triangle];
    if (winding == Winding::kNone || (winding != front && !batch.double_sided)) continue;
    for (int side = 0; side < 3; ++side) {
      const int across = batch.neighbours[triangle][side];
      // A fold is left to the one of its triangles that faces the viewer.
      if (across != kNone && (windings[across] == winding || windings[across] == front)) continue;
      const Vec3& from = points[batch.triangles[triangle][side]];
      const Vec3& to = points[batch.triangles[triangle][(side + 1) % 3]];
      const Vec2 right = Vec2(from.y() - to.y(), to.x() - from.x()).normalized();
      contours.push_back({from, to, winding == Winding::kClockwise ? right : Vec2(-right)});
    }
  }
  return contours;
}

bool overlap(const cv::Rect& a, const cv::Rect& b) {
  return std::max(a.x, b.x) < std::min(a.br().x, b.br().x) && std::max(a.y, b.y) < std::min(a.br().y, b.br().y);
}

/// Finds the nearest opaque facet at points along one contour.
class Prober {
 public:
  Prober(const Facets& facets, const cv::Rect& reach) : facets_(facets), reach_(reach) {}

  /// Null if there is none. Any facet that is nearer than `enough` will do.
  const TriangleSetup* nearest_at(const Vec2& point, cv::Point pixel, float enough) {
    if (!gathered_.contains(pixel)) gather(pixel);
    const cv::Point snapped = snap(point);
    const TriangleSetup* nearest = nullptr;
    float depth = kNoDepth;
    for (const TriangleSetup* setup : candidates_) {
      if (setup->nearest <= depth || !setup->box.contains(pixel) || !setup->contains(snapped)) continue;
      if (const float here = setup->depth_at(point.x(), point.y()); here > depth) {
        nearest = setup;
        depth = here;
      }
      if (depth > enough) break;
    }
    return nearest;
  }

 private:
  void gather(cv::Point pixel) {
    gathered_ = cv::Rect(pixel.x & -kTileSide, pixel.y & -kTileSide, kTileSide, kTileSide) & reach_;
    candidates_.clear();
    for (const int index : facets_.bins.at(pixel)) {
      const Facet& facet = facets_.list[index];
      if (overlap(facet.setup.box, gathered_) && facet.batch->alpha == AlphaMode::kOpaque) {
        candidates_.push_back(&facet.setup);
      }
    }
  }

  const Facets& facets_;
  cv::Rect reach_;
  cv::Rect gathered_;
  std::vector<const TriangleSetup*> candidates_;
};

/// The share of the full width. A hidden contour has a negative gap, and so gets none.
float weight_of(float gap, const TriangleSetup* behind, float subject_size) {
  if (behind == nullptr) return 1;
  const float clearance = gap * std::max(behind->facing(), kLeastCosine) / subject_size;
  const float t = std::clamp((clearance - kLeastGap) / (kFullGap - kLeastGap), 0.0F, 1.0F);
  return t * (2 - t);
}

void add_dabs(const Contour& contour, const Outline& outline, const Facets& facets, std::vector<Dab>& dabs) {
  const cv::Rect canvas({}, facets.canvas);
  const Vec3 span = contour.to - contour.from;
  const float length = span.head<2>().norm();
  const int pieces = cvCeil(length / (kDabLength * std::sqrt(std::max(outline.width, 1.0F))));
  const Box2 ends = Box2(contour.from.head<2>()).extend(contour.to.head<2>());
  Prober prober(facets, pixels_of({ends.min().array() - 1, ends.max().array() + 1}));
  for (int piece = 0; piece < pieces; ++piece) {
    const Vec3 middle = contour.from + span * ((static_cast<float>(piece) + 0.5F) / static_cast<float>(pieces));
    const Vec2 probe = middle.head<2>() - kProbe * contour.inward;
    const cv::Point pixel(cvFloor(probe.x()), cvFloor(probe.y()));
    if (!canvas.contains(pixel)) continue;
    const TriangleSetup* behind = prober.nearest_at(probe, pixel, middle.z());
    const float gap = middle.z() - (behind == nullptr ? kNoDepth : behind->depth_at(probe.x(), probe.y()));
    const float radius = outline.width * weight_of(gap, behind, outline.subject_size);
    if (radius <= 0) continue;
    const float half_length = length / static_cast<float>(2 * pieces);
    dabs.push_back({middle.head<2>(), contour.inward, half_length, radius, middle.z() - gap / 2});
  }
}

}  // namespace

std::vector<Dab> trace_outline(const Scene& scene, const Facets& facets) {
  if (scene.outline.width <= 0) return {};
  std::vector<std::vector<Dab>> of_batch(scene.batches.size());
  parallel_for(count(scene.batches), [&](int index) {
    const Batch& batch = scene.batches[index];
    if (batch.alpha != AlphaMode::kOpaque) return;
    for (const Contour& contour : find_contours(batch)) add_dabs(contour, scene.outline, facets, of_batch[index]);
  });
  std::vector<Dab> dabs;
  for (const std::vector<Dab>& more : of_batch) dabs.insert(dabs.end(), more.begin(), more.end());
  return shape_strokes(dabs, scene.outline.subject_size, facets.canvas);
}

}  // namespace pegbar::raster
