#include "paint/edit.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "paint/lattice.hpp"
#include "paint/nearby.hpp"

namespace pegbar::paint {
namespace {

/// For each node, line by line, how far it is from being selected.
using Remoteness = std::vector<std::vector<float>>;

/// The gap within which the end of a line touches another.
float touching_gap(const Node& node) {
  return node.radius + 4;
}

/// Lowers the remoteness of each of a line's nodes to that of another plus the way from there.
void spread_along(const Line& line, std::vector<float>& far) {
  for (int lap = 0; lap < (line.closed ? 2 : 1); ++lap) {
    for (int k = 1; k <= line.last(); ++k)
      far[k] = std::min(far[k], far[k - 1] + length(line.nodes[k].at - line.nodes[k - 1].at));
    for (int k = line.last(); k > 0; --k)
      far[k - 1] = std::min(far[k - 1], far[k] + length(line.nodes[k].at - line.nodes[k - 1].at));
    if (line.closed) far.front() = far.back() = std::min(far.front(), far.back());
  }
}

/// Chosen strokes are at 0, and so is the place on another where an end of either touches the other.
Remoteness from_strokes(const Traces& traces, const std::set<int>& identities, bool gives) {
  const std::vector<Strand> strands = strands_of(traces);
  const auto is_chosen = [&](int strand) { return identities.contains(traces[strands[strand].trace].identity); };
  Remoteness far;
  std::vector<Point> points;
  std::vector<std::pair<int, int>> owners;
  for (int strand = 0; strand < count(strands); ++strand) {
    const Line& line = strands[strand].in(traces);
    far.emplace_back(line.nodes.size(), is_chosen(strand) ? 0 : Bounds::kFar);
    for (int k = 0; k <= line.last(); ++k) {
      points.push_back(line.nodes[k].at);
      owners.emplace_back(strand, k);
    }
  }
  const Nearby nearby(points, 16);
  for (int strand = 0; strand < count(strands); ++strand) {
    const Line& line = strands[strand].in(traces);
    if (line.closed || !gives) continue;
    for (const int end : {0, line.last()}) {
      nearby.visit(line.nodes[end].at, touching_gap(line.nodes[end]), [&](int point, float /*distance*/) {
        const auto [other, node] = owners[point];
        if (is_chosen(other)) far[strand][end] = 0;
        if (is_chosen(strand)) far[other][node] = 0;
      });
    }
  }
  for (int strand = 0; strand < count(strands); ++strand) spread_along(strands[strand].in(traces), far[strand]);
  return far;
}

Remoteness remoteness_of(const Traces& traces, const PoseEdit& edit, const std::set<int>& identities) {
  const std::vector<Strand> strands = strands_of(traces);
  Remoteness far =
      edit.ids.empty()
          ? mapped(strands, [&](const Strand& strand) { return std::vector<float>(strand.in(traces).nodes.size()); })
          : from_strokes(traces, identities, edit.feather != 0);
  if (edit.lasso.empty()) return far;
  const std::vector<cv::Point2f> lasso =
      mapped(edit.lasso, [](const Vec2& point) { return cv::Point2f(point.x(), point.y()); });
  for (int strand = 0; strand < count(strands); ++strand) {
    for (int k = 0; k < count(far[strand]); ++k) {
      const Point at = strands[strand].in(traces).nodes[k].at;
      far[strand][k] =
          std::max(far[strand][k], -static_cast<float>(cv::pointPolygonTest(lasso, {at.real(), at.imag()}, true)));
    }
  }
  return far;
}

}  // namespace

void apply_edit(const PoseEdit& edit, const std::set<int>& identities, Traces& traces) {
  const std::vector<Strand> strands = strands_of(traces);
  const Remoteness far = remoteness_of(traces, edit, identities);
  const auto for_each = [&](const auto& visit) {
    for (int strand = 0; strand < count(strands); ++strand) {
      for (int k = 0; k < count(far[strand]); ++k) visit(strands[strand].in(traces).nodes[k], far[strand][k]);
    }
  };
  Bounds selected;
  for_each([&](const Node& node, float remoteness) {
    if (remoteness <= 0) selected.extend(node.at);
  });
  if (selected.empty()) return;

  const Point pivot = edit.pivot ? point_of(*edit.pivot) : selected.middle();
  const std::function<Point(Point)> bend = edit.lattice ? Lattice(*edit.lattice, selected).bending() : std::identity();
  const auto moved = [&](Point place, float share) {
    const Point bent = mix(place, bend(place), share);
    const Point arm = bent - pivot;
    const Point scaled(arm.real() * mix(1.0F, edit.scale.x(), share), arm.imag() * mix(1.0F, edit.scale.y(), share));
    place = bent + (scaled * std::polar(1.0F, -share * radians(edit.turn)) - arm) + share * point_of(edit.move);
    return Point(tamed(place.real()), tamed(place.imag()));
  };
  // What gives needs more room than the selection's border moves, or it would kink.
  const float least = 0.2F * selected.diagonal();
  float needed = least;
  for_each([&](const Node& node, float remoteness) {
    if (remoteness > 0 && remoteness < least / 3) needed = std::max(needed, 1.6F * length(moved(node.at, 1) - node.at));
  });
  const float feather = std::max(edit.feather.value_or(needed), 1e-3F);
  for_each([&](Node& node, float remoteness) {
    if (remoteness < feather) node.at = moved(node.at, smoothstep(feather, 0, remoteness));
  });
}

}  // namespace pegbar::paint
