#include "builders/shape/relief.hpp"

namespace pegbar::builders {

Relief::Relief(const geometry::Surface& surface, Heading from, Lattice frame)
    : heading(std::move(from)), lattice(std::move(frame)) {
  std::vector<Vec3> seen;
  seen.reserve(surface.points.size());
  for (const Vec3& point : surface.points) {
    const Vec2 pixel = lattice.to_pixels(heading.project(point));
    seen.emplace_back(pixel.x(), pixel.y(), heading.toward.dot(point));
  }
  nearest = raster::rasterise(seen, surface.triangles, lattice.size);
}

Relief::Relief(const geometry::Surface& surface, const Heading& from, float step)
    : Relief(surface, from, Lattice::around(projected_bounds(surface, from), step, 2)) {}

int Relief::triangle_at(const Vec2& on_plane) const {
  const Vec2 pixel = lattice.to_pixels(on_plane);
  const cv::Point place(cvFloor(pixel.x()), cvFloor(pixel.y()));
  return cv::Rect({}, lattice.size).contains(place) ? nearest.triangle(place) : -1;
}

std::optional<float> Relief::depth_at(const Vec2& on_plane) const {
  if (triangle_at(on_plane) < 0) return std::nullopt;
  const Vec2 pixel = lattice.to_pixels(on_plane);
  return nearest.depth(cvFloor(pixel.y()), cvFloor(pixel.x()));
}

Box2 projected_bounds(const geometry::Surface& surface, const Heading& heading) {
  Box2 box;
  for (const Vec3& point : surface.points) box.extend(heading.project(point));
  return box;
}

geometry::Surface transformed(geometry::Surface surface, const Eigen::Isometry3f& motion) {
  for (Vec3& point : surface.points) point = motion * point;
  return surface;
}

}  // namespace pegbar::builders
