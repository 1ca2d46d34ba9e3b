#include "shapes.hpp"

#include <cmath>
#include <map>
#include <random>

namespace pegbar::geometry::shapes {

Surface solid(const std::function<float(const Vec3&)>& depth, const Vec3& reach, float cell) {
  Volume grid = Volume::around(Box3(-reach, reach), cell, 0);
  for (int y = 0; y < grid.size.y(); ++y) {
    for (int z = 0; z < grid.size.z(); ++z) {
      for (int x = 0; x < grid.size.x(); ++x) grid.values[grid.index(x, y, z)] = depth(grid.position(x, y, z));
    }
  }
  return isosurface(grid);
}

Surface ball(float radius, float cell) {
  return solid([&](const Vec3& p) { return radius - p.norm(); }, Vec3::Constant(radius), cell);
}

Surface torus(float ring, float tube, float cell) {
  const auto depth = [&](const Vec3& p) { return tube - std::hypot(std::hypot(p.x(), p.y()) - ring, p.z()); };
  return solid(depth, {ring + tube, ring + tube, tube}, cell);
}

Surface noise(unsigned seed, int side) {
  std::mt19937 random(seed);
  Volume grid;
  grid.size.setConstant(side);
  grid.values.resize(grid.size.prod());
  for (float& value : grid.values) value = static_cast<float>(random() % 6) - 2;
  return isosurface(grid);
}

Outline circle(const Vec2& centre, float radius) {
  constexpr int kPoints = 360;
  Outline outline;
  for (int k = 0; k < kPoints; ++k) {
    const float angle = 2 * kPi * static_cast<float>(k) / kPoints;
    outline.emplace_back(centre + radius * Vec2(std::cos(angle), std::sin(angle)));
  }
  return outline;
}

Outline rectangle(const Vec2& low, const Vec2& high) {
  return {low, {high.x(), low.y()}, high, {low.x(), high.y()}};
}

bool is_manifold(const Surface& surface) {
  if (!is_closed(surface)) return false;
  std::vector<std::map<int, int>> fans(surface.points.size());
  for (const Triangle& corners : surface.triangles) {
    for (int k = 0; k < 3; ++k) fans[corners[k]][corners[(k + 1) % 3]] = corners[(k + 2) % 3];
  }
  return std::all_of(fans.begin(), fans.end(), [](const std::map<int, int>& fan) {
    if (fan.size() < 3) return false;
    int steps = 1;
    for (int at = fan.begin()->second; at != fan.begin()->first; at = fan.at(at)) ++steps;
    return steps == count(fan);
  });
}

int euler_characteristic(const Surface& surface) {
  return count(surface.points) - count(surface.triangles) / 2;
}

std::vector<float> smallest_angles(const Surface& surface) {
  std::vector<float> angles;
  for (const Triangle& corners : surface.triangles) {
    float smallest = kPi;
    for (int k = 0; k < 3; ++k) {
      const Vec3 a = surface.points[corners[(k + 1) % 3]] - surface.points[corners[k]];
      const Vec3 b = surface.points[corners[(k + 2) % 3]] - surface.points[corners[k]];
      smallest = std::min(smallest, std::atan2(a.cross(b).norm(), a.dot(b)));
    }
    angles.push_back(smallest / radians(1));
  }
  return angles;
}

}  // namespace pegbar::geometry::shapes
