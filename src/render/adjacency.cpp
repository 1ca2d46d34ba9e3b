#include "render/adjacency.hpp"

#include <numeric>

namespace pegbar::render {
namespace {

/// Faces that meet at over 50 degrees keep their edge: a box stays a box, and an eight-sided limb is round.
constexpr float kCreaseCosine = 0.64F;

/// For each point, the first that is at the same place.
std::vector<int> weld(const std::vector<Vec3>& points) {
  std::vector<std::pair<std::array<float, 3>, int>> sorted;
  sorted.reserve(points.size());
  for (int i = 0; i < count(points); ++i) sorted.push_back({{points[i].x(), points[i].y(), points[i].z()}, i});
  std::ranges::sort(sorted);
  std::vector<int> first(points.size());
  for (int i = 0; i < count(sorted); ++i) {
    const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
    first[sorted[i].second] = repeats ? first[sorted[i - 1].second] : sorted[i].second;
  }
  return first;
}

Vec3 normal_of(const geometry::Surface& surface, int triangle) {
  const auto [a, b, c] = surface.triangles[triangle];
  return (surface.points[b] - surface.points[a]).cross(surface.points[c] - surface.points[a]).normalized();
}

int root_of(std::vector<int>& parents, int item) {
  while (parents[item] != item) item = parents[item] = parents[parents[item]];
  return item;
}

}  // namespace

std::vector<Triangle> neighbours_across_sides(const geometry::Surface& surface) {
  struct Side {
    int to, triangle, corner;
  };
  const std::vector<int> welded = weld(surface.points);
  std::vector<std::vector<Side>> unpaired_from(surface.points.size());
  std::vector<Triangle> neighbours(surface.triangles.size(), {kNone, kNone, kNone});
  for (int triangle = 0; triangle < count(surface.triangles); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) {
      const int from = welded[surface.triangles[triangle][corner]];
      const int to = welded[surface.triangles[triangle][(corner + 1) % 3]];
      std::vector<Side>& waiting = unpaired_from[to];
      if (const auto twin = std::ranges::find(waiting, from, &Side::to); twin != waiting.end()) {
        neighbours[triangle][corner] = twin->triangle;
        neighbours[twin->triangle][twin->corner] = triangle;
        waiting.erase(twin);
      } else {
        unpaired_from[from].push_back({to, triangle, corner});
      }
    }
  }
  return neighbours;
}

std::vector<Triangle> smooth_corners(const geometry::Surface& surface, std::span<const Triangle> neighbours) {
  std::vector<int> parents(3 * neighbours.size());
  std::iota(parents.begin(), parents.end(), 0);
  for (int triangle = 0; triangle < count(neighbours); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) {
      const int other = neighbours[triangle][corner];
      if (other == kNone || normal_of(surface, triangle).dot(normal_of(surface, other)) < kCreaseCosine) continue;
      // The neighbour runs along the shared side the other way, so this corner is at that side's end.
      const int side = static_cast<int>(std::ranges::find(neighbours[other], triangle) - neighbours[other].begin());
      const int root = root_of(parents, 3 * other + (side + 1) % 3);
      parents[root_of(parents, 3 * triangle + corner)] = root;
    }
  }
  std::vector<Triangle> corners(neighbours.size());
  for (int i = 0; i < count(parents); ++i) corners[i / 3][i % 3] = root_of(parents, i);
  return corners;
}

}  // namespace pegbar::render
