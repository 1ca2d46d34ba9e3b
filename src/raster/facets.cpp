#include "raster/facets.hpp"

#include <bit>

namespace pegbar::raster {
namespace {

constexpr int kClusterSize = 32;

/// A triangle whose box is larger than this is kept out of the tiles that it misses.
constexpr int kLargePixels = 4 * kTilePixels;

bool misses(const TriangleSetup& setup, const cv::Rect& pixels) {
  return std::ranges::any_of(setup.edges, [&](const Edge& edge) {
    return edge.at(std::int64_t{edge.per_x > 0 ? pixels.br().x : pixels.x} * kSubpixels,
                   std::int64_t{edge.per_y > 0 ? pixels.br().y : pixels.y} * kSubpixels) < 0;
  });
}

bool is_near_any(const std::array<Vec3, 3>& points, cv::Point origin, const PixelSet& pixels) {
  constexpr float kSnapping = 0.01F;
  const Vec3 low = points[0].cwiseMin(points[1]).cwiseMin(points[2]).array() - kSnapping;
  const Vec3 high = points[0].cwiseMax(points[1]).cwiseMax(points[2]).array() + (1 + kSnapping);
  const auto local = [](float place, int from) { return std::clamp(static_cast<int>(place) - from, 0, kTileSide); };
  std::uint32_t in_rows = 0;
  for (int row = local(low.y(), origin.y); row < local(high.y(), origin.y); ++row) in_rows |= pixels[row];
  return (in_rows & columns_between(local(low.x(), origin.x), local(high.x(), origin.x))) != 0;
}

}  // namespace

DepthRange range_over(const Plane& depth, const cv::Rect& pixels) {
  const double middle = depth.at(pixels.x + pixels.width / 2.0, pixels.y + pixels.height / 2.0);
  const double reach = (std::abs(depth.per_x) * pixels.width + std::abs(depth.per_y) * pixels.height) / 2;
  return {static_cast<float>(middle - reach), static_cast<float>(middle + reach)};
}

Facets::Facets(const Scene& scene, cv::Size canvas) : batches_(scene.batches), canvas_(canvas), bins_(canvas) {
  projectors_.reserve(batches_.size());
  for (int index = 0; index < count(batches_); ++index) {
    const Batch& batch = *batches_[index];
    const Projector& project = projectors_.emplace_back(scene.projection, batch, batch.lift);
    if (!project.may_touch(canvas)) continue;
    const std::vector<Vec4> points = project.all();
    for (int triangle = 0; triangle < count(batch.triangles); ++triangle) {
      const auto [a, b, c] = batch.triangles[triangle];
      project.pieces(triangle, points[a], points[b], points[c],
                     [&](const Projector::Piece& piece) { add(index, triangle, piece.points); });
    }
  }
}

void Facets::add(int batch, int triangle, const std::array<Vec3, 3>& points) {
  const Winding winding = winding_of(points);
  if (winding == Winding::kNone || (winding != front_winding(*batches_[batch]) && !batches_[batch]->double_sided))
    return;
  const cv::Rect box = pixels_touched(snap(points[0]), snap(points[1]), snap(points[2]), canvas_);
  const auto [farthest, nearest] = std::minmax({points[0].z(), points[1].z(), points[2].z()});
  const int first = triangle / kClusterSize * kClusterSize;
  const auto enter = [&](Bin& bin, const DepthRange& depths) {
    if (bin.clusters.empty() || bin.clusters.back().first != first || bin.clusters.back().batch != batch)
      bin.clusters.push_back({batch, first});
    bin.clusters.back().members |= 1U << (triangle - first);
    bin.touched |= box;
    bin.depths.extend(std::clamp(depths.farthest, farthest, nearest));
    bin.depths.extend(std::clamp(depths.nearest, farthest, nearest));
  };
  if (box.area() <= kLargePixels) {
    bins_.under(box, [&](Bin& bin, const cv::Rect& /*tile*/) { enter(bin, {farthest, nearest}); });
  } else if (const std::optional<TriangleSetup> setup = set_up(points, canvas_)) {
    bins_.under(box, [&](Bin& bin, const cv::Rect& tile) {
      if (!misses(*setup, tile)) enter(bin, range_over(setup->depth, tile));
    });
  }
}

void Facets::for_each(cv::Point origin, AlphaMode alpha, const std::function<void(const Facet&)>& visit,
                      const PixelSet* wanted) const {
  for (const Cluster& cluster : at(origin).clusters) {
    const Batch& batch = *batches_[cluster.batch];
    const Projector& project = projectors_[cluster.batch];
    for (std::uint32_t left = batch.alpha == alpha ? cluster.members : 0; left != 0; left &= left - 1) {
      const int triangle = cluster.first + std::countr_zero(left);
      const auto [a, b, c] = batch.triangles[triangle];
      project.pieces(triangle, project(a), project(b), project(c), [&](const Projector::Piece& piece) {
        if (wanted != nullptr && !is_near_any(piece.points, origin, *wanted)) return;
        const std::optional<TriangleSetup> setup = set_up(piece.points, canvas_);
        if (!setup) return;
        const bool backward = setup->winding != front_winding(batch);
        if (!backward || batch.double_sided) visit({*setup, &batch, triangle, backward, piece.corners});
      });
    }
  }
}

}  // namespace pegbar::raster
