#include "geometry/unwrapping/charts.hpp"

#include <iterator>
#include <optional>

#include "geometry/unwrapping/directions.hpp"

namespace pegbar::geometry::unwrapping {
namespace {

/// The depth of a vertex at which the border runs on over one of the chart's own faces, if there is one.
std::optional<float> depth_of_tuck(const Surface& surface, const Chart& chart) {
  std::vector<std::array<int, 2>> spokes = chart.border;
  for (const auto& [from, to] : chart.border) spokes.push_back({to, from});
  std::ranges::sort(spokes);
  const auto flat = [&](int vertex) { return project(surface.points[vertex], chart.direction); };
  for (const int face : chart.faces) {
    const Triangle& corners = surface.triangles[face];
    for (int k = 0; k < 3; ++k) {
      const auto way_to = [&](int vertex) -> Vec2 { return flat(vertex) - flat(corners[k]); };
      const auto lies_on_face = [&](const std::array<int, 2>& spoke) {
        const Vec2 way = way_to(spoke[1]);
        return cross(way, way_to(corners[(k + 1) % 3])) > 0 && cross(way, way_to(corners[(k + 2) % 3])) < 0;
      };
      const auto [first, last] = std::equal_range(spokes.begin(), spokes.end(), std::array{corners[k], 0},
                                                  [](const auto& a, const auto& b) { return a[0] < b[0]; });
      if (std::any_of(first, last, lies_on_face)) return along(surface.points[corners[k]], chart.direction);
    }
  }
  return std::nullopt;
}

/// A patch whose faces all look one way hides part of itself only if its border meets itself in the picture.
/// Returns a depth between the two layers there.
std::optional<float> depth_of_overlap(const Surface& surface, const Chart& chart) {
  struct Side {
    std::array<int, 2> ends;
    Vec2 from;
    Vec2 to;
    Box2 box;

    [[nodiscard]] bool parts(const Side& other) const {
      return cross(to - from, other.from - from) * cross(to - from, other.to - from) <= 0;
    }
  };
  std::vector<Side> sides;
  for (const std::array<int, 2>& ends : chart.border) {
    const Vec2 from = project(surface.points[ends[0]], chart.direction);
    const Vec2 to = project(surface.points[ends[1]], chart.direction);
    sides.push_back({ends, from, to, Box2(from).extend(to)});
  }
  std::sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) { return a.box.min().x() < b.box.min().x(); });
  for (auto a = sides.begin(); a != sides.end(); ++a) {
    for (auto b = a + 1; b != sides.end() && b->box.min().x() <= a->box.max().x(); ++b) {
      if (!a->box.intersects(b->box) || std::ranges::find_first_of(a->ends, b->ends) != a->ends.end()) continue;
      if (!a->parts(*b) || !b->parts(*a)) continue;
      return along(surface.points[a->ends[0]] + surface.points[b->ends[0]], chart.direction) / 2;
    }
  }
  return depth_of_tuck(surface, chart);
}

/// Gives the label to the chart's faces that are nearer than the depth; to the nearer half if that is all or none.
void label_nearer(const Surface& surface, Chart& chart, float than, std::vector<int>& labels, int label) {
  const auto depth = [&](int face) {
    const auto [a, b, c] = surface.triangles[face];
    return along(surface.points[a] + surface.points[b] + surface.points[c], chart.direction) / 3;
  };
  std::vector<int>& faces = chart.faces;
  std::ranges::sort(faces, {}, depth);
  auto first = std::ranges::upper_bound(faces, than, {}, depth);
  if (first == faces.begin() || first == faces.end()) first = faces.begin() + count(faces) / 2;
  std::for_each(first, faces.end(), [&](int face) { labels[face] = label; });
}

}  // namespace

Vec2 project(const Vec3& point, int direction) {
  constexpr std::array<int, kDirections> kRight{5, 4, 0, 0, 0, 1};
  constexpr std::array<int, kDirections> kDown{3, 3, 4, 5, 3, 3};
  return {along(point, kRight[direction]), along(point, kDown[direction])};
}

std::vector<Chart> cut_into_charts(const Surface& surface) {
  const FaceNeighbours neighbours = face_neighbours(surface);
  const std::vector<int> directions = choose_directions(surface, neighbours);
  std::vector<int> labels = directions;
  int unused_label = kDirections;
  std::vector<std::vector<int>> waiting = patches(labels, neighbours);

  std::vector<Chart> charts;
  while (!waiting.empty()) {
    Chart chart{std::move(waiting.back()), 0, {}};
    waiting.pop_back();
    chart.direction = directions[chart.faces.front()];
    for (const int face : chart.faces) {
      for (int k = 0; k < 3; ++k) {
        if (const int other = neighbours[face][k]; other >= 0 && labels[other] == labels[face]) continue;
        chart.border.push_back({surface.triangles[face][k], surface.triangles[face][(k + 1) % 3]});
      }
    }
    if (const std::optional<float> depth = depth_of_overlap(surface, chart)) {
      label_nearer(surface, chart, *depth, labels, unused_label++);
      std::ranges::move(patches(labels, neighbours, chart.faces), std::back_inserter(waiting));
    } else {
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

}  // namespace pegbar::geometry::unwrapping
