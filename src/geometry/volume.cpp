#include "geometry/volume.hpp"

#include <cmath>

namespace pegbar::geometry {

Volume Volume::around(const Box3& box, float cell, float value) {
  constexpr int kSpareCells = 2;
  const Box3 covered = box.isEmpty() ? Box3(Vec3::Zero(), Vec3::Zero()) : box;
  Volume grid;
  grid.cell = cell;
  grid.origin = covered.min() - Vec3::Constant(kSpareCells * cell);
  grid.size = (covered.sizes() / cell).array().ceil().cast<int>() + (2 * kSpareCells + 1);
  grid.values.assign(grid.size.cast<std::size_t>().prod(), value);
  return grid;
}

float Volume::sample(const Vec3& point) const {
  const Vec3 wanted = (point - origin) / cell;
  const Eigen::Vector3i last = size.array() - 1;
  const Vec3 within = wanted.cwiseMax(0.0F).cwiseMin(last.cast<float>());
  const Eigen::Vector3i low = within.cast<int>();
  const Eigen::Vector3i high = (low.array() + 1).min(last.array());
  const Vec3 t = within - low.cast<float>();
  const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
  const auto row = [&](int y, int z) {
    return mix(values[index(low.x(), y, z)], values[index(high.x(), y, z)], t.x());
  };
  const auto level = [&](int y) { return mix(row(y, low.z()), row(y, high.z()), t.z()); };
  return mix(level(low.y()), level(high.y()), t.y()) - cell * (wanted - within).norm();
}

}  // namespace pegbar::geometry
