#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

using Outline = std::vector<cv::Point2f>;

/// Above 1 if the curve runs along the outline, and the more the closer; 1 if it lies inside; otherwise 0.
float belonging(const Curve& curve, const Outline& outline, float gap) {
  constexpr int kProbes = 8;
  float along = 0;
  float inside = 0;
  for (int probe = 0; probe < kProbes; ++probe) {
    const Point place = curve.point((static_cast<float>(probe) + 0.5F) * static_cast<float>(curve.last()) / kProbes);
    const auto depth = static_cast<float>(cv::pointPolygonTest(outline, {place.real(), place.imag()}, true));
    along += smoothstep(2 * gap, 0, std::abs(depth)) / kProbes;
    inside += depth > -gap ? 1.0F / kProbes : 0;
  }
  if (along > 0.6F && !curve.trace->is_fill()) return 1 + along;
  return inside > 0.45F ? 1 : 0;
}

}  // namespace

void find_hosts(Curves& curves, float size) {
  const float gap = 0.006F * size;
  const std::vector<Bounds> boxes = mapped(curves, &Curve::box);
  for (int fill = 0; fill < count(curves); ++fill) {
    if (!curves[fill].trace->is_fill() || curves[fill].is_hole) continue;
    const Outline outline =
        mapped(curves[fill].at, [](Point place) { return cv::Point2f(place.real(), place.imag()); });
    const float reach = boxes[fill].diagonal();
    for (int number = fill + 1; number < count(curves); ++number) {
      Curve& curve = curves[number];
      if (length(boxes[number].middle() - boxes[fill].middle()) > reach / 2 ||
          boxes[number].diagonal() > (curve.trace->is_fill() ? 0.6F : 1.3F) * reach)
        continue;
      const float claim = belonging(curve, outline, gap);
      // The later fill wins a tie, since it is the one that shows.
      if (claim == 0 || claim < curve.claim - 0.1F) continue;
      curve.host = fill;
      curve.claim = claim;
    }
  }
}

void Overlay::follow_hosts(const std::vector<Alignment>& alignments) {
  constexpr int kMostPulls = 100;
  std::multimap<int, int> guests;
  for (int curve = 0; curve < count(from); ++curve) guests.emplace(from[curve].host, curve);
  std::map<int, const Alignment*> by_fill;
  for (const Alignment& alignment : alignments) by_fill[alignment.from] = &alignment;
  for (const auto& [fill, alignment] : by_fill) {
    if (!guests.contains(fill)) continue;
    const std::vector<Knot> steps = thinned(steps_between(*this, *alignment), kMostPulls);
    const Warp warp(
        mapped(steps,
               [&](const Knot& step) { return Pull{from[fill].point(step.from), to[alignment->to].point(step.to)}; }),
        2 * from[fill].length / static_cast<float>(steps.size()));
    for (auto [guest, end] = guests.equal_range(fill); guest != end; ++guest)
      bent[guest->second].at = mapped(from[guest->second].at, warp);
  }
}

}  // namespace pegbar::paint
