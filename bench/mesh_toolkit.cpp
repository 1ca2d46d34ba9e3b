// CPU time of the steps from a volume to an atlas, on a spiky ball with a whole character's triangles.
#include <cmath>

#include <fmt/core.h>

#include "geometry/atlas.hpp"
#include "geometry/isosurface.hpp"
#include "geometry/remesh.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;

geometry::Volume spiky_ball() {
  geometry::Volume grid = geometry::Volume::around(Box3(Vec3::Constant(-360), Vec3::Constant(360)), 5, 0);
  for (int y = 0; y < grid.size.y(); ++y) {
    for (int z = 0; z < grid.size.z(); ++z) {
      for (int x = 0; x < grid.size.x(); ++x) {
        const Vec3 point = grid.position(x, y, z);
        const float spike = std::pow((point.normalized() * 5).array().sin().prod(), 4.0F);
        grid.values[grid.index(x, y, z)] = 220 + 120 * spike - point.norm();
      }
    }
  }
  return grid;
}

template <class Work>
auto timed(const char* name, const Work& work) {
  decltype(work()) result;
  fmt::print("{:<12}{:7.1f} ms\n", name, bench::milliseconds([&] { result = work(); }));
  return result;
}

}  // namespace

int main() {
  const geometry::Volume grid = spiky_ball();
  const geometry::Surface dense = timed("isosurface", [&] { return geometry::isosurface(grid); });
  const geometry::Surface even = timed("remesh", [&] { return geometry::remesh(dense, 30'000); });
  const geometry::Atlas atlas = timed("unwrap", [&] { return geometry::unwrap({even}, {}); });
  fmt::print("{} samples a side, {} triangles to {}, atlas {} x {}\n", grid.size.x(), dense.triangles.size(),
             even.triangles.size(), atlas.width, atlas.height);
}
