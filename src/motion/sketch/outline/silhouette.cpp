#include "motion/sketch/outline/silhouette.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "raster/nearest.hpp"

namespace pegbar::motion::sketch {
namespace {

/// The point of a triangle that is seen at `pixel`, as a blend of its corners (the thesis's equation 3.43).
Site site_under(const Flesh& flesh, std::span<const Vec3> points, const Triangle& triangle, const Vec2& pixel) {
  Vec3 shares;
  for (int corner = 0; corner < 3; ++corner) {
    shares[corner] = std::abs(geometry::cross(points[triangle[(corner + 1) % 3]].head<2>() - pixel,
                                              points[triangle[(corner + 2) % 3]].head<2>() - pixel)) +
                     1e-6F;
  }
  shares /= shares.sum();
  Site site;
  for (int corner = 0; corner < 3; ++corner) {
    for (const Site::Term& term : flesh.vertices[triangle[corner]].terms()) {
      site.add({term.node, shares[corner] * term.weight, shares[corner] * term.arm});
    }
  }
  return site;
}

}  // namespace

Silhouette silhouette_of(const Flesh& flesh, const std::vector<bool>& shown, const Frames& frames, const Grid& grid) {
  std::vector<Vec3> points(flesh.vertices.size());
  for (int vertex = 0; vertex < count(points); ++vertex) {
    if (!shown[flesh.owners[vertex]]) continue;
    points[vertex] = flesh.vertices[vertex].in(frames);
    points[vertex].head<2>() = grid.to_pixels(points[vertex].head<2>());
  }
  std::vector<Triangle> triangles;
  std::ranges::copy_if(flesh.triangles, std::back_inserter(triangles), [&](const Triangle& corners) {
    return std::ranges::all_of(corners, [&](int vertex) { return shown[flesh.owners[vertex]]; });
  });
  const raster::Nearest nearest = raster::rasterise(points, triangles, grid.size);
  Silhouette silhouette{nearest.triangle >= 0, {}};
  std::vector<std::vector<cv::Point>> edges;
  cv::findContours(silhouette.covered, edges, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  for (const std::vector<cv::Point>& edge : edges) {
    const int size = count(edge);
    for (int i = 0; i < size && size > 8; ++i) {
      const cv::Point chord = edge[(i + 2) % size] - edge[(i + size - 2) % size];
      if (chord == cv::Point()) continue;
      const Triangle& triangle = triangles[nearest.triangle(edge[i])];
      Feature feature{site_under(flesh, points, triangle, Vec2(edge[i].x + 0.5, edge[i].y + 0.5)),
                      Vec2(chord.x, chord.y).normalized()};
      // The true edge lies half a pixel beyond the last pixel's centre.
      const int owner = flesh.owners[triangle[0]];
      const Vec3 outward(-feature.tangent.y(), feature.tangent.x(), 0);
      feature.site.add({owner, 0, frames.turns[owner].conjugate() * outward * (Grid::kPixel / 2 / frames.scale)});
      silhouette.rim.push_back(feature);
    }
  }
  return silhouette;
}

}  // namespace pegbar::motion::sketch
