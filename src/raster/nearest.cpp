#include "raster/nearest.hpp"

#include "raster/triangle.hpp"

namespace pegbar::raster {
namespace {

/// The columns of one row whose centres lie in the triangle.
cv::Range span_of(const TriangleSetup& setup, int row) {
  std::int64_t first = setup.box.x;
  std::int64_t end = setup.box.br().x;
  for (const Edge& edge : setup.edges) {
    // Column x is inside where value + x * step is not negative.
    const std::int64_t value = edge.at(kSubpixels / 2, row * kSubpixels + kSubpixels / 2) - (edge.owns_ties() ? 0 : 1);
    const std::int64_t step = edge.per_x * kSubpixels;
    if (value < 0 && step <= 0) return {0, 0};
    if (value < 0) first = std::max(first, (step - 1 - value) / step);
    if (step < 0) end = std::min(end, value / -step + 1);
  }
  return first < end ? cv::Range(static_cast<int>(first), static_cast<int>(end)) : cv::Range(0, 0);
}

void draw_triangle(const TriangleSetup& setup, int index, Nearest& nearest) {
  for (int y = setup.box.y; y < setup.box.br().y; ++y) {
    const cv::Range span = span_of(setup, y);
    float* depths = nearest.depth[y];
    int* triangles = nearest.triangle[y];
    for (int x = span.start; x < span.end; ++x) {
      const float depth = setup.depth_at(x + 0.5, y + 0.5);
      if (depth > depths[x]) {
        depths[x] = depth;
        triangles[x] = index;
      }
    }
  }
}

}  // namespace

Nearest rasterise(std::span<const Vec3> points, std::span<const Triangle> triangles, cv::Size size) {
  Nearest nearest{cv::Mat1i(size, -1), cv::Mat1f(size)};
  std::fill_n(nearest.depth.ptr<float>(), nearest.depth.total(), kNoDepth);
  for (int index = 0; index < count(triangles); ++index) {
    const auto [a, b, c] = triangles[index];
    if (const auto setup = set_up({points[a], points[b], points[c]}, size)) draw_triangle(*setup, index, nearest);
  }
  return nearest;
}

}  // namespace pegbar::raster
