#include "builders/turning/still.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/shape/relief.hpp"

namespace pegbar::builders {
namespace {

constexpr float kClearance = 0.05F;  // Edges.
constexpr float kEasedLift = 0.7F;   // Of a vertex's lift, that its neighbours have at least.
constexpr int kEasedRings = 4;

/// For each vertex, the most by which a triangle of its own is sunk under what is there.
std::vector<float> sinkings(const geometry::Surface& surface, const Relief& relief, const cv::Mat1f& under,
                            float clearance) {
  std::vector<float> lifts(surface.points.size());
  for (int y = 0; y < under.rows; ++y) {
    for (int x = 0; x < under.cols; ++x) {
      if (relief.nearest.triangle(y, x) < 0) continue;
      for (const int corner : surface.triangles[relief.nearest.triangle(y, x)])
        lifts[corner] = std::max(lifts[corner], under(y, x) + clearance - relief.nearest.depth(y, x));
    }
  }
  return lifts;
}

void ease_lifts(const geometry::Surface& surface, std::vector<float>& lifts) {
  for (int ring = 0; ring < kEasedRings; ++ring) {
    const std::vector<float> before = lifts;
    for (const auto& [a, b, c] : surface.triangles) {
      for (const int corner : {a, b, c})
        lifts[corner] = std::max(lifts[corner], kEasedLift * std::max({before[a], before[b], before[c]}));
    }
  }
}

}  // namespace

void stack_in_depth(std::span<Mesh* const> meshes, const Heading& heading, float edge, bool are_flat) {
  Box2 box(Vec2::Zero());
  for (const Mesh* mesh : meshes) box.extend(projected_bounds(mesh->surface, heading));
  const Lattice lattice = Lattice::around(box, std::max(edge / 4, box.sizes().maxCoeff() / 512), 1);
  cv::Mat1f under(lattice.size, -std::numeric_limits<float>::infinity());
  for (Mesh* mesh : meshes) {
    geometry::Surface& surface = mesh->surface;
    const float middle = heading.toward.dot(geometry::bounds(surface).center());
    for (Vec3& point : surface.points) {
      if (are_flat) point = heading.lift(heading.project(point), middle);
    }
    const Lattice own = Lattice::around(projected_bounds(surface, heading), lattice.step, 0);
    const Vec2 corner = lattice.to_pixels(own.origin);
    cv::Mat1f beneath = under(cv::Rect({cvRound(corner.x()), cvRound(corner.y())}, own.size));
    std::vector<float> lifts = sinkings(surface, Relief(surface, heading, own), beneath, kClearance * edge);
    if (are_flat) std::ranges::fill(lifts, std::ranges::max(lifts));
    ease_lifts(surface, lifts);
    for (int vertex = 0; vertex < count(lifts); ++vertex) surface.points[vertex] += lifts[vertex] * heading.toward;
    const cv::Mat1f raised = Relief(surface, heading, own).nearest.depth;
    raised.copyTo(beneath, raised > beneath);
  }
}

}  // namespace pegbar::builders
