// Times bounded_biharmonic_weights, and leaves each workload and its weights in a folder for weights.py.
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <vector>

#include <fmt/core.h>

#include "geometry/bounded_weights.hpp"
#include "geometry/triangulate.hpp"

namespace pegbar {
namespace {

struct Workload {
  int vertices;
  int handles;
};

constexpr std::array<Workload, 3> kWorkloads = {{{1200, 40}, {2000, 60}, {10000, 20}}};
constexpr int kRuns = 5;

/// Wide at the brow, narrow at the chin, with an ear on each side.
geometry::Outline head_outline(int corners) {
  geometry::Outline outline;
  for (int i = 0; i < corners; ++i) {
    const float angle = 2 * kPi * static_cast<float>(i) / static_cast<float>(corners);
    const float ear = 0.15F * std::exp(-square(std::sin(angle) / 0.15F));
    outline.emplace_back((0.75F + 0.12F * std::sin(angle) + ear) * std::cos(angle), std::sin(angle));
  }
  return outline;
}

geometry::Surface flat_head(int vertices) {
  float edge = 0.05F;
  geometry::Surface head;
  for (int attempt = 0; attempt < 5; ++attempt) {
    head = geometry::triangulate({head_outline(static_cast<int>(2 * kPi / edge))}, edge);
    edge *= std::sqrt(static_cast<float>(head.points.size()) / static_cast<float>(vertices));
  }
  return head;
}

std::vector<int> farthest_points(const std::vector<Vec3>& points, int how_many) {
  std::vector<int> chosen = {0};
  std::vector<float> distances(points.size(), INFINITY);
  while (count(chosen) < how_many) {
    for (int i = 0; i < count(points); ++i)
      distances[i] = std::min(distances[i], (points[i] - points[chosen.back()]).norm());
    chosen.push_back(static_cast<int>(std::ranges::max_element(distances) - distances.begin()));
  }
  return chosen;
}

template <class Value>
void dump(const std::filesystem::path& file, const Value* values, std::size_t size) {
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(values), static_cast<std::streamsize>(size * sizeof(Value)));
}

void run(const Workload& workload, const std::filesystem::path& folder) {
  const geometry::Surface head = flat_head(workload.vertices);
  const std::vector<int> handles = farthest_points(head.points, workload.handles);
  Eigen::MatrixXf weights;
  const std::clock_t start = std::clock();
  for (int i = 0; i < kRuns; ++i) weights = geometry::bounded_biharmonic_weights(head, handles);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRuns;

  std::filesystem::create_directories(folder);
  dump(folder / "points", head.points.data(), head.points.size());
  dump(folder / "triangles", head.triangles.data(), head.triangles.size());
  dump(folder / "handles", handles.data(), handles.size());
  dump(folder / "weights", weights.data(), weights.size());
  dump(folder / "seconds", &seconds, 1);
}

}  // namespace
}  // namespace pegbar

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: bench_weights FOLDER\n");
    return 2;
  }
  for (const pegbar::Workload& workload : pegbar::kWorkloads) {
    pegbar::run(workload, std::filesystem::path(argv[1]) / fmt::format("{:05}", workload.vertices));
  }
}
