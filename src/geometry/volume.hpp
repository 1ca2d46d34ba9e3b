#pragma once

#include <vector>

#include "core/math.hpp"

namespace pegbar::geometry {

/// A solid as samples on a cubic grid: positive inside, and near the surface about the distance to it.
struct Volume {
  Vec3 origin = Vec3::Zero();  ///< Where sample (0, 0, 0) is.
  float cell = 1;              ///< From one sample to the next.
  Eigen::Vector3i size = Eigen::Vector3i::Zero();
  std::vector<float> values;  ///< x runs fastest, then z, then y: a level slice is contiguous.

  /// A grid that covers `box` with two cells to spare on each side, filled with `value`.
  static Volume around(const Box3& box, float cell, float value);

  [[nodiscard]] int index(int x, int y, int z) const { return (y * size.z() + z) * size.x() + x; }
  [[nodiscard]] Vec3 position(int x, int y, int z) const {
    return origin + cell * Eigen::Vector3i(x, y, z).cast<float>();
  }

  [[nodiscard]] Box3 extent() const { return {origin, position(size.x() - 1, size.y() - 1, size.z() - 1)}; }

  /// Calls `work` with the position and the value of each sample, in the order of `values`.
  template <class Work>
  void for_each(const Work& work) {
    for_each_in(extent(), work);
  }

  /// The same for the samples in a box, and perhaps those next to it.
  template <class Work>
  void for_each_in(const Box3& box, const Work& work) {
    const Eigen::Array3i first = ((box.min() - origin) / cell).array().floor().cast<int>().max(0);
    const Eigen::Array3i last = ((box.max() - origin) / cell).array().ceil().cast<int>().min(size.array() - 1);
    for (int y = first.y(); y <= last.y(); ++y) {
      for (int z = first.z(); z <= last.z(); ++z) {
        for (int x = first.x(); x <= last.x(); ++x) work(position(x, y, z), values[index(x, y, z)]);
      }
    }
  }

  /// Trilinear; past the grid, the value at its edge less the distance to it.
  [[nodiscard]] float sample(const Vec3& point) const;
};

}  // namespace pegbar::geometry
