#include "geometry/laplacian.hpp"

namespace pegbar::geometry {
namespace {

/// The least height of a triangle over its longest side. Coordinates are floats, so anything thinner is rounding.
constexpr double kThinnestTriangle = 1e-6;

struct Measures {
  Eigen::Array3d squared_sides;  ///< Opposite each corner.
  Eigen::Array3d cotangents;     ///< At each corner; zero if the triangle is a point.
  double area = 0;
};

Measures measure(const Surface& surface, const Triangle& corners) {
  const auto side = [&](int k) -> Eigen::Vector3d {
    return surface.points[corners[(k + 2) % 3]].cast<double>() - surface.points[corners[(k + 1) % 3]].cast<double>();
  };
  const Eigen::Array3d squared(side(0).squaredNorm(), side(1).squaredNorm(), side(2).squaredNorm());
  const double area = side(0).cross(side(1)).norm() / 2;
  const double safe_area = std::max(area, kThinnestTriangle * squared.maxCoeff() / 2);
  if (safe_area == 0) return {squared, Eigen::Array3d::Zero(), 0};
  return {squared, (squared.sum() - 2 * squared) / (4 * safe_area), area};
}

}  // namespace

Eigen::SparseMatrix<double> cotangent_laplacian(const Surface& surface) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(12 * surface.triangles.size());
  for (const Triangle& corners : surface.triangles) {
    const Eigen::Array3d weights = measure(surface, corners).cotangents / 2;
    for (int k = 0; k < 3; ++k) {
      const int a = corners[(k + 1) % 3];
      const int b = corners[(k + 2) % 3];
      entries.insert(entries.end(), {{a, b, -weights[k]}, {b, a, -weights[k]}, {a, a, weights[k]}, {b, b, weights[k]}});
    }
  }
  Eigen::SparseMatrix<double> laplacian(count(surface.points), count(surface.points));
  laplacian.setFromTriplets(entries.begin(), entries.end());
  return laplacian;
}

Eigen::VectorXd vertex_areas(const Surface& surface) {
  Eigen::VectorXd areas = Eigen::VectorXd::Zero(count(surface.points));
  for (const Triangle& corners : surface.triangles) {
    const Measures triangle = measure(surface, corners);
    const Eigen::Array3d beside = triangle.squared_sides * triangle.cotangents / 8;
    const bool obtuse = triangle.cotangents.minCoeff() < 0;
    for (int k = 0; k < 3; ++k) {
      const double obtuse_share = triangle.cotangents[k] < 0 ? 0.5 : 0.25;
      areas[corners[k]] += obtuse ? obtuse_share * triangle.area : beside.sum() - beside[k];
    }
  }
  return areas;
}

}  // namespace pegbar::geometry
