#include "raster/outline.hpp"

#include "core/limits.hpp"
#include "raster/probes.hpp"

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

/// A large subject has long tapers, so its dabs may be this share of its size, up to so many pixels.
constexpr float kDabShare = 0.002F;
constexpr float kLongestDab = 3;

/// An edge of a mesh, in pixels, with the surface to one side of it only.
struct Contour {
  Vec3 from;
  Vec3 to;
  Vec2 inward;
};

std::vector<Contour> find_contours(const Batch& batch, const Projector& project) {
  std::vector<Vec3> points(batch.points.size());
  for (int vertex = 0; vertex < count(points); ++vertex) points[vertex] = project(vertex).head<3>();
  std::vector<Winding> windings(batch.triangles.size());
  std::ranges::transform(batch.triangles, windings.begin(),
                         [&](const Triangle& t) { return winding_of({points[t[0]], points[t[1]], points[t[2]]}); });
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

/// The share of the full width. A hidden contour has a negative gap, and so gets none.
float weight_of(float gap, float facing, float subject_size) {
  const float clearance = gap * std::max(facing, kLeastCosine) / subject_size;
  const float t = std::clamp((clearance - kLeastGap) / (kFullGap - kLeastGap), 0.0F, 1.0F);
  return t * (2 - t);
}

float width_of(const Outline& outline, float nearness) {
  const float width = std::min<float>(outline.width * nearness, limits::kOutlinePixels);
  if (width <= outline.faintest) return 0;
  return outline.faintest > 0 ? std::max(width, kEvenLine) : width;
}

/// Dabs that have no width yet, each with a probe for what is behind it.
struct Pieces {
  std::vector<Dab> dabs;
  std::vector<Probe> probes;
};

void cut_in_pieces(const Contour& contour, const Scene& scene, int outline, cv::Size canvas, Pieces& pieces) {
  const float nearness = nearness_at(scene, contour.from.z());
  const Outline& line = scene.outlines[outline];
  const Vec3 span = contour.to - contour.from;
  const float length = span.head<2>().norm();
  const float steps = std::ceil(length / std::max(kDabLength * std::sqrt(std::max(line.width * nearness, 1.0F)),
                                                  std::min(kDabShare * line.subject_size * nearness, kLongestDab)));
  for (int step = 0; step < cvRound(steps); ++step) {
    const Vec3 middle = contour.from + span * ((static_cast<float>(step) + 0.5F) / steps);
    const Vec2 outside = middle.head<2>() - kProbe * contour.inward;
    if (!cv::Rect({}, canvas).contains({cvFloor(outside.x()), cvFloor(outside.y())})) continue;
    pieces.dabs.push_back({middle.head<2>(), contour.inward, length / steps / 2, outline, middle.z()});
    pieces.probes.push_back({outside, middle.z()});
  }
}

/// Gives the pieces their widths, and moves those that are seen to the dabs.
void ink_pieces(const Scene& scene, const Facets& facets, Pieces& pieces, Dabs& dabs) {
  if (!pieces.dabs.empty()) answer_probes(pieces.probes, facets);
  for (int i = 0; i < count(pieces.dabs); ++i) {
    Dab& dab = pieces.dabs[i];
    const Outline& outline = scene.outlines[dab.outline];
    const Probe& behind = pieces.probes[i];
    const float gap = behind.enough - behind.depth;
    const float nearness = nearness_at(scene, dab.depth);
    dab.subject_size = outline.subject_size * nearness;
    dab.radius = width_of(outline, nearness) * weight_of(gap, behind.facing, dab.subject_size * nearness);
    dab.floor = behind.enough - gap / 2;
    if (dab.radius > 0) dabs.push_back(dab);
  }
  pieces.dabs.clear();
  pieces.probes.clear();
}

}  // namespace

Dabs trace_outline(const Scene& scene, const Facets& facets) {
  constexpr int kMostPiecesAtOnce = 50'000;  // Most of a crowd's are hidden, and need not all be kept.
  Pieces pieces;
  Dabs dabs;
  for (int index = 0; index < count(scene.batches); ++index) {
    const Batch& batch = *scene.batches[index];
    if (batch.alpha != AlphaMode::kOpaque || batch.outline >= count(scene.outlines)) continue;
    const Projector& project = facets.projector(index);
    const Outline& outline = scene.outlines[batch.outline];
    if (!project.may_touch(facets.canvas()) || width_of(outline, nearness_at(scene, project.reach().max().z())) <= 0)
      continue;
    for (const Contour& contour : find_contours(batch, project))
      cut_in_pieces(contour, scene, batch.outline, facets.canvas(), pieces);
    if (count(pieces.dabs) > kMostPiecesAtOnce) ink_pieces(scene, facets, pieces, dabs);
  }
  ink_pieces(scene, facets, pieces, dabs);
  if (!dabs.empty()) shape_strokes(dabs, facets.canvas());
  return dabs;
}

}  // namespace pegbar::raster
