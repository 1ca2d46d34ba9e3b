#include "geometry/remeshing/fan.hpp"

#include <cmath>

namespace pegbar::geometry::remeshing {
namespace {

/// With this much of the faces' normals cancelled out, what is left cannot tell a rim from a crack.
constexpr float kKnifeEdge = 0.75F;

/// A knife's edge is a rim unless its cosine with the original's normal is under this.
constexpr float kFacingInward = -0.3F;

/// Makes the growth of area, over the spokes' total length, about a unit long on a rim of six spokes.
constexpr float kGrowthToUnit = 1.5F;

/// On a thin rim the faces' normals cancel out, and only the way in which the area grows still points outward.
Vec3 outward(const Vec3& mean_normal, const Vec3& growth, const Site& site) {
  const float cancelled = 1 - mean_normal.squaredNorm();
  const bool is_hollow = cancelled < kKnifeEdge ? mean_normal.dot(growth) < 0
                                                : site.normal.normalized().dot(growth.normalized()) < kFacingInward;
  return (mean_normal + (is_hollow ? -2.0F : 2.0F) * cancelled * growth).normalized();
}

}  // namespace

Fan survey(const Draft& draft, int vertex) {
  const HalfedgeMesh& mesh = draft.mesh;
  const Site& site = draft.sites[vertex];
  Fan fan;
  Vec3 volume_gradient = Vec3::Zero();
  Vec3 area_gradient = Vec3::Zero();
  Vec3 spokes = Vec3::Zero();
  float spoke_lengths = 0;
  float weights = 0;
  mesh.around(vertex, [&](int half) {
    const int first = mesh.to(half);
    const int second = mesh.apex(half);
    const Vec3 a = mesh.points[first] - mesh.points[vertex];
    const Vec3 b = mesh.points[second] - mesh.points[vertex];
    const Vec3 across = a.cross(b);
    const float doubled_area = across.norm();
    spokes += a;
    spoke_lengths += a.norm();
    if (doubled_area == 0) return;
    const Vec3 normal = across * (1 / doubled_area);
    const float weight =
        doubled_area / square(site.edge_length + draft.sites[first].edge_length + draft.sites[second].edge_length);
    volume_gradient += across;
    area_gradient += normal.cross(b - a);
    weights += weight;
    fan.to_middle += weight * (a + b);
    fan.area += doubled_area / 2;
    fan.is_folded |= draft.is_upside_down({vertex, first, second}, normal);
  });
  const auto valence = static_cast<float>(mesh.valence(vertex));
  if (weights == 0 || fan.is_folded) {
    fan.to_middle = spokes / valence;
    fan.normal = site.normal.normalized();
    return fan;
  }
  fan.to_middle /= 3 * weights;
  fan.normal = outward(volume_gradient / (2 * fan.area), kGrowthToUnit / spoke_lengths * area_gradient, site);
  fan.height = -fan.normal.dot(spokes) / valence;
  fan.sharpness = std::abs(fan.normal.dot(spokes)) / spoke_lengths;
  fan.mean_curvature = area_gradient.dot(fan.normal) / fan.area;
  return fan;
}

}  // namespace pegbar::geometry::remeshing
