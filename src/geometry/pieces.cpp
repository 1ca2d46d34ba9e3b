#include "geometry/pieces.hpp"

#include <numeric>
#include <set>

namespace pegbar::geometry {

Surface excerpt(const Surface& surface, const std::vector<bool>& chosen) {
  Surface result;
  std::vector<int> places(surface.points.size(), -1);
  for (int t = 0; t < count(surface.triangles); ++t) {
    if (!chosen[t]) continue;
    for (int& corner : result.triangles.emplace_back(surface.triangles[t])) {
      if (places[corner] < 0) {
        places[corner] = count(result.points);
        result.points.push_back(surface.points[corner]);
      }
      corner = places[corner];
    }
  }
  return result;
}

float mean_edge(const Surface& surface) {
  return std::sqrt(4 / std::numbers::sqrt3_v<float> * area(surface) / static_cast<float>(surface.triangles.size()));
}

std::vector<int> piece_numbers(const Surface& surface) {
  std::vector<int> leaders(surface.points.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](int vertex) {
    while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  };
  for (const Triangle& corners : surface.triangles) {
    for (int k = 1; k < 3; ++k) {
      const auto [low, high] = std::minmax({leader(corners[0]), leader(corners[k])});
      leaders[high] = low;
    }
  }
  std::vector<int> numbers(leaders.size());
  int pieces = 0;
  for (int vertex = 0; vertex < count(leaders); ++vertex) {
    numbers[vertex] = leader(vertex) == vertex ? pieces++ : numbers[leader(vertex)];
  }
  return numbers;
}

void part_coincident(Surface& surface, float distance) {
  const auto cell_of = [&](const Vec3& point) {
    const Eigen::Array3f cell = (point / (distance / 4)).array().round();
    return std::array{cell.x(), cell.y(), cell.z()};
  };
  std::set<std::array<float, 3>> taken;
  for (Vec3& point : surface.points) {
    for (int tries = 0; tries < 64 && !taken.insert(cell_of(point)).second; ++tries) point[tries % 3] += distance;
  }
}

Surface without_crumbs(const Surface& surface, float share) {
  if (surface.triangles.empty()) return {};
  const std::vector<int> numbers = piece_numbers(surface);
  std::vector<double> volumes(*std::max_element(numbers.begin(), numbers.end()) + 1);
  const auto from_first = [&](int vertex) {
    return (surface.points[vertex] - surface.points[0]).cast<double>().eval();
  };
  for (const auto& [a, b, c] : surface.triangles) {
    volumes[numbers[a]] += from_first(a).dot(from_first(b).cross(from_first(c)));
  }
  const double least = share * *std::max_element(volumes.begin(), volumes.end());
  std::vector<bool> kept;
  kept.reserve(surface.triangles.size());
  for (const Triangle& corners : surface.triangles) kept.push_back(volumes[numbers[corners[0]]] >= least);
  return excerpt(surface, kept);
}

}  // namespace pegbar::geometry
