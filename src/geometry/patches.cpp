#include "geometry/patches.hpp"

#include <numeric>

namespace pegbar::geometry {

FaceNeighbours face_neighbours(const Surface& surface) {
  const std::vector<int> twins = twin_halfedges(surface);
  std::vector<bool> has_area;
  has_area.reserve(surface.triangles.size());
  for (const Triangle& corners : surface.triangles) has_area.push_back(area_vector(surface, corners).squaredNorm() > 0);
  FaceNeighbours neighbours(surface.triangles.size(), {-1, -1, -1});
  for (int half = 0; half < count(twins); ++half) {
    if (twins[half] >= 0 && has_area[half / 3] && has_area[twins[half] / 3])
      neighbours[half / 3][half % 3] = twins[half] / 3;
  }
  return neighbours;
}

std::vector<std::vector<int>> patches(const std::vector<int>& labels, const FaceNeighbours& neighbours,
                                      const std::vector<int>& seeds) {
  std::vector<bool> taken(labels.size());
  std::vector<std::vector<int>> found;
  for (const int seed : seeds) {
    if (taken[seed]) continue;
    taken[seed] = true;
    std::vector<int>& patch = found.emplace_back(1, seed);
    for (int at = 0; at < count(patch); ++at) {
      for (const int other : neighbours[patch[at]]) {
        if (other < 0 || taken[other] || labels[other] != labels[seed]) continue;
        taken[other] = true;
        patch.push_back(other);
      }
    }
  }
  return found;
}

std::vector<std::vector<int>> patches(const std::vector<int>& labels, const FaceNeighbours& neighbours) {
  std::vector<int> all(labels.size());
  std::iota(all.begin(), all.end(), 0);
  return patches(labels, neighbours, all);
}

float area(const Surface& surface, const std::vector<int>& faces) {
  double total = 0;
  for (const int face : faces) total += area_vector(surface, surface.triangles[face]).norm();
  return static_cast<float>(total / 2);
}

}  // namespace pegbar::geometry
