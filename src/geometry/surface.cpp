#include "geometry/surface.hpp"

#include <utility>

namespace pegbar::geometry {

std::vector<Vec3> vertex_normals(const Surface& surface) {
  std::vector<Vec3> normals(surface.points.size(), Vec3::Zero());
  for (const Triangle& corners : surface.triangles) {
    const Vec3 normal = area_vector(surface, corners);
    for (const int corner : corners) normals[corner] += normal;
  }
  for (Vec3& normal : normals) normal = normal.isZero(0) ? Vec3::UnitZ() : normal.stableNormalized();
  return normals;
}

std::vector<std::vector<int>> vertex_neighbours(const Surface& surface) {
  std::vector<std::vector<int>> neighbours(surface.points.size());
  for (std::vector<int>& ring : neighbours) ring.reserve(14);
  for (const Triangle& corners : surface.triangles) {
    for (int k = 0; k < 3; ++k) {
      neighbours[corners[k]].push_back(corners[(k + 1) % 3]);
      neighbours[corners[k]].push_back(corners[(k + 2) % 3]);
    }
  }
  for (std::vector<int>& ring : neighbours) {
    std::sort(ring.begin(), ring.end());
    ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  }
  return neighbours;
}

std::vector<int> twin_halfedges(const Surface& surface) {
  struct Waiting {
    int to = -1;
    int earlier = -1;  ///< The one before it that leaves the same vertex.
  };
  std::vector<int> twins(3 * surface.triangles.size(), -1);
  std::vector<Waiting> waiting(twins.size());
  std::vector<int> latest(surface.points.size(), -1);
  for (int half = 0; half < count(twins); ++half) {
    const int from = surface.triangles[half / 3][half % 3];
    const int to = surface.triangles[half / 3][(half + 1) % 3];
    int* link = &latest[to];
    while (*link >= 0 && waiting[*link].to != from) link = &waiting[*link].earlier;
    if (*link < 0) {
      waiting[half] = {to, std::exchange(latest[from], half)};
    } else {
      twins[half] = std::exchange(*link, waiting[*link].earlier);
      twins[twins[half]] = half;
    }
  }
  return twins;
}

float area(const Surface& surface) {
  double total = 0;
  for (const Triangle& corners : surface.triangles) total += area_vector(surface, corners).norm();
  return static_cast<float>(total / 2);
}

float volume(const Surface& surface) {
  double total = 0;
  for (const Triangle& corners : surface.triangles) {
    total += area_vector(surface, corners).dot(surface.points[corners[0]] - surface.points.front());
  }
  return static_cast<float>(total / 6);
}

Box3 bounds(const Surface& surface) {
  Box3 box;
  for (const Vec3& point : surface.points) box.extend(point);
  return box;
}

int nearest_vertex(const Surface& surface, const Vec3& point) {
  const Eigen::Map<const Eigen::Matrix3Xf> points(surface.points.front().data(), 3, count(surface.points));
  int vertex = 0;
  (points.colwise() - point).colwise().squaredNorm().minCoeff(&vertex);
  return vertex;
}

bool is_closed(const Surface& surface) {
  std::vector<std::pair<int, int>> edges;
  for (const Triangle& corners : surface.triangles) {
    for (int k = 0; k < 3; ++k) edges.emplace_back(corners[k], corners[(k + 1) % 3]);
  }
  std::sort(edges.begin(), edges.end());
  return std::adjacent_find(edges.begin(), edges.end()) == edges.end() &&
         std::all_of(edges.begin(), edges.end(), [&](const std::pair<int, int>& edge) {
           return std::binary_search(edges.begin(), edges.end(), std::pair(edge.second, edge.first));
         });
}

Surface swollen(Surface surface, float distance) {
  const std::vector<Vec3> normals = vertex_normals(surface);
  for (int vertex = 0; vertex < count(normals); ++vertex) surface.points[vertex] += distance * normals[vertex];
  return surface;
}

void append(Surface& surface, const Surface& more) {
  const int first = count(surface.points);
  surface.points.insert(surface.points.end(), more.points.begin(), more.points.end());
  for (const auto& [a, b, c] : more.triangles) surface.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace pegbar::geometry
