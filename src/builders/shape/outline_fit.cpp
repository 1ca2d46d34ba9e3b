#include "builders/shape/outline_fit.hpp"

#include "builders/shape/relief.hpp"
#include "geometry/pieces.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;
using Neighbours = std::vector<std::vector<int>>;

constexpr int kRounds = 5;
constexpr int kSmoothRounds = 3;
constexpr float kBlunt = 0.15F;       // Mean edges by which a corner must miss to be worth a kink.
constexpr float kLongestPull = 1.2F;  // Mean edges in one round; more would make slivers.
constexpr int kSpreadingSteps = 6;    // Carries a pull about three edges.
constexpr float kDrag = 0.05F;        // How firmly a vertex with no pull of its own stays put.

struct Pulls {
  std::vector<Vec3> sums;
  std::vector<float> weights;

  float least = 0;  ///< Shorter pulls are passed over.

  void add(int vertex, const Vec3& pull) {
    if (pull.squaredNorm() < square(least)) return;
    sums[vertex] += pull;
    weights[vertex] += 1;
  }
};

template <class Value>
Value ring_mean(const std::vector<Value>& values, const std::vector<int>& ring) {
  Value sum = Value::Zero();
  for (const int other : ring) sum += values[other];
  return sum / static_cast<float>(std::max<std::size_t>(ring.size(), 1));
}

Vec3 inward_at(const Silhouette& silhouette, const Vec2& on_plane) {
  return silhouette.heading.lift(image::inward(silhouette.distance, silhouette.lattice.to_pixels(on_plane)));
}

void press_in(const Surface& surface, const Silhouette& silhouette, const std::function<bool(const Vec3&)>& exempt,
              Pulls& pulls) {
  for (int vertex = 0; vertex < count(surface.points); ++vertex) {
    const Vec2 seen = silhouette.heading.project(surface.points[vertex]);
    const float inside = silhouette.depth_inside(seen);
    if (inside < 0 && !exempt(surface.points[vertex])) pulls.add(vertex, -inside * inward_at(silhouette, seen));
  }
}

void draw_out(const Surface& surface, const std::vector<Vec3>& normals, const Silhouette& silhouette,
              const std::vector<Vec2>& outline, float edge, Pulls& pulls) {
  const Heading& heading = silhouette.heading;
  std::vector<std::pair<Vec2, int>> rim;
  for (int vertex = 0; vertex < count(surface.points); ++vertex) {
    const Vec2 seen = heading.project(surface.points[vertex]);
    if (std::abs(normals[vertex].dot(heading.toward)) < 0.7F && silhouette.depth_inside(seen) < 3 * edge) {
      rim.emplace_back(seen, vertex);
    }
  }
  for (const Vec2& target : outline) {
    const Vec2 outward = -heading.project(inward_at(silhouette, target));
    // Of the vertices near this point and facing its way, the one that reaches farthest toward it.
    int best = -1;
    float best_cost = 4 * edge;
    for (const auto& [seen, vertex] : rim) {
      const Vec2 gap = target - seen;
      if (gap.squaredNorm() > square(4 * edge) || heading.project(normals[vertex]).dot(outward) < 0.3F) continue;
      const float cost = gap.dot(outward) + square(gap.x() * outward.y() - gap.y() * outward.x()) / edge;
      if (cost < best_cost && gap.dot(outward) > -edge) std::tie(best, best_cost) = std::pair(vertex, cost);
    }
    if (best < 0) continue;
    const Vec2 seen = heading.project(surface.points[best]);
    const float gap = std::min((target - seen).dot(outward), 2 * silhouette.depth_inside(seen));
    if (gap > 0) pulls.add(best, heading.lift(outward) * std::min(gap, kLongestPull * edge));
  }
}

std::vector<Vec3> spread(const Pulls& pulls, const Neighbours& neighbours, bool crisp) {
  std::vector<Vec3> moves(neighbours.size(), Vec3::Zero());
  std::vector<Vec3> next = moves;
  for (int step = 0; step < (crisp ? 2 : kSpreadingSteps); ++step) {
    for (int vertex = 0; vertex < count(moves); ++vertex) {
      // The last step only smooths, or each pull would raise a pimple.
      const float weight = step < kSpreadingSteps - 1 ? pulls.weights[vertex] : 0;
      const Vec3 around = ring_mean(moves, neighbours[vertex]);
      next[vertex] = weight > 0 ? Vec3((3 * pulls.sums[vertex] / weight + around) / 4) : Vec3(around / (1 + kDrag));
    }
    moves.swap(next);
  }
  return moves;
}

}  // namespace

void fit_outlines(Surface& surface, const std::vector<Silhouette>& silhouettes,
                  const std::function<bool(const Vec3&)>& exempt) {
  const float edge = geometry::mean_edge(surface);
  const Neighbours neighbours = geometry::vertex_neighbours(surface);
  std::vector<std::vector<Vec2>> outlines;
  for (const Silhouette& silhouette : silhouettes) {
    std::vector<Vec2>& points = outlines.emplace_back();
    for (const auto& outline : silhouette.outlines(edge * 0.7F))
      points.insert(points.end(), outline.begin(), outline.end());
  }
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<Vec3> normals = geometry::vertex_normals(surface);
    // The last rounds go for the points and notches that the smooth ones leave blunt.
    const bool crisp = round >= kSmoothRounds;
    Pulls pulls{std::vector<Vec3>(normals.size(), Vec3::Zero()), std::vector<float>(normals.size()),
                crisp ? kBlunt * edge : 0};
    for (int k = 0; k < count(silhouettes); ++k) {
      press_in(surface, silhouettes[k], exempt, pulls);
      draw_out(surface, normals, silhouettes[k], outlines[k], edge, pulls);
    }
    const std::vector<Vec3> moves = spread(pulls, neighbours, crisp);
    for (int vertex = 0; vertex < count(moves); ++vertex) surface.points[vertex] += moves[vertex];
  }
}

void fair(Surface& surface, int rounds) {
  const Neighbours neighbours = geometry::vertex_neighbours(surface);
  std::vector<Vec3> next = surface.points;
  for (int step = 0; step < 2 * rounds; ++step) {
    const float rate = step % 2 == 0 ? 0.6F : -0.63F;
    for (int vertex = 0; vertex < count(next); ++vertex) {
      const Vec3& point = surface.points[vertex];
      next[vertex] = point + rate * (ring_mean(surface.points, neighbours[vertex]) - point);
    }
    surface.points.swap(next);
  }
}

}  // namespace pegbar::builders
