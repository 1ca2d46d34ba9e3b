#include "builders/shape/silhouette.hpp"

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

constexpr int kSilhouetteMargin = 6;  // Pixels: past the blur and the sampling of any volume that is built from it.

Mask coverage_of(const PartDrawing& drawing, const Lattice& lattice) {
  const int samples = std::clamp(static_cast<int>(std::lround(lattice.step / drawing.placement.scale() / 1.5F)), 1, 3);
  Mask coverage = drawing.coverage_on(lattice, samples);
  double strongest = 0;
  cv::Point where;
  cv::minMaxLoc(coverage, nullptr, &strongest, nullptr, &where);
  // A hairline covers no pixel by half, and must not vanish.
  if (strongest == 0) coverage(coverage.rows / 2, coverage.cols / 2) = 255;
  return strongest > 0 && strongest < 255 ? Mask(coverage * (255 / strongest)) : coverage;
}

Silhouette merged(const std::vector<PartDrawing>& drawings, float step, Merge merge) {
  Box2 bounds;
  for (const PartDrawing& drawing : drawings) bounds.extend(drawing.bounds());
  Silhouette result{drawings.front().heading, Lattice::around(bounds, step, kSilhouetteMargin), {}, bounds, {}};
  if (merge == Merge::kUnion || drawings.size() == 1) {
    Mask coverage(result.lattice.size, 0);
    for (const PartDrawing& drawing : drawings) coverage = cv::max(coverage, coverage_of(drawing, result.lattice));
    result.distance = image::signed_distance(coverage);
    return result;
  }
  const auto share = 1 / static_cast<float>(drawings.size());
  result.distance = cv::Mat1f(result.lattice.size, 0.0F);
  float inside = 0;
  for (const PartDrawing& drawing : drawings) {
    const cv::Mat1f distance = image::signed_distance(coverage_of(drawing, result.lattice));
    cv::scaleAdd(distance, share, result.distance, result.distance);
    inside += share * static_cast<float>(cv::countNonZero(distance > 0));
  }
  const float level = quantile({result.distance.begin(), result.distance.end()},
                               1 - inside / static_cast<float>(result.distance.total()));
  result.distance -= std::clamp(level, -kSilhouetteMargin / 2.0F, 0.0F);
  return cv::countNonZero(result.distance > 0) > 0 ? result : merged(drawings, step, Merge::kUnion);
}

}  // namespace

std::vector<std::vector<Vec2>> Silhouette::outlines(float spacing) const {
  std::vector<std::vector<Vec2>> found = image::outlines(distance, spacing / lattice.step);
  for (std::vector<Vec2>& outline : found) {
    for (Vec2& point : outline) point = lattice.to_plane(point);
  }
  return found;
}

Silhouette silhouette_of(const PartDrawing& drawing, float step) {
  return merged({drawing}, step, Merge::kUnion);
}

std::vector<Silhouette> silhouettes_of(const std::vector<PartDrawing>& drawings, float step, Merge merge) {
  std::vector<std::vector<PartDrawing>> directions;
  for (const PartDrawing& drawing : drawings) {
    const auto same = std::find_if(directions.begin(), directions.end(),
                                   [&](const auto& group) { return group.front().heading.along(drawing.heading); });
    if (same == directions.end()) {
      directions.push_back({drawing});
    } else {
      const Heading first = same->front().heading;
      same->push_back(first.toward.dot(drawing.heading.toward) > 0 ? drawing : drawing.mirrored(first.yaw));
    }
  }
  return mapped(directions, [&](const std::vector<PartDrawing>& group) { return merged(group, step, merge); });
}

}  // namespace pegbar::builders
