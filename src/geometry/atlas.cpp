#include "geometry/atlas.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "geometry/unwrapping/charts.hpp"
#include "geometry/unwrapping/packing.hpp"

namespace pegbar::geometry {
namespace {

using unwrapping::Chart;

constexpr int kBlock = 4;

/// Shrinks a little more than the sheet is too large by, since gutters do not shrink.
constexpr float kShrinkMargin = 0.98F;

/// Charts that do not fit after this many tries are too many for their gutters alone.
constexpr int kMostTries = 24;

/// A triangle that is thinner than this in texels would be lost to rounding.
constexpr float kThinnest = 0.01F;

/// The cosine between the two sides of a seam below which they are shaded apart: 110 degrees.
constexpr float kKnifeEdge = -0.35F;

/// A chart in texels, before it is placed.
class FlatChart {
 public:
  FlatChart(const Surface& surface, const Chart& chart, float scale) : surface_(surface), chart_(chart), scale_(scale) {
    if (chart.faces.size() > 1) return;
    const auto [a, b, c] = surface.triangles[chart.faces.front()];
    const Vec2 u = projected(b) - projected(a);
    const Vec2 v = projected(c) - projected(a);
    is_speck_ = cross(v, u) <= kThinnest * std::max(u.norm(), v.norm());
  }

  [[nodiscard]] unwrapping::Piece piece() const {
    if (is_speck_) return {{speck(0), speck(1)}, {speck(1), speck(2)}, {speck(2), speck(0)}};
    unwrapping::Piece segments;
    for (const auto& [from, to] : chart_.border) segments.push_back({projected(from), projected(to)});
    return segments;
  }

  /// `copies` has, for each vertex of the surface, its latest copy in `result`.
  void place(const unwrapping::Placement& placement, std::vector<int>& copies, Unwrapped& result) const {
    const int first = count(result.source);
    for (const int face : chart_.faces) {
      for (int k = 0; k < 3; ++k) {
        const int vertex = surface_.triangles[face][k];
        if (copies[vertex] < first || is_speck_) {
          copies[vertex] = count(result.source);
          result.source.push_back(vertex);
          result.texels.push_back(placement(is_speck_ ? speck(k) : projected(vertex)));
        }
        result.triangles[face][k] = copies[vertex];
      }
    }
  }

 private:
  /// Stands in for a lone triangle of no area.
  static Vec2 speck(int corner) { return {corner == 2 ? 1 : 0, corner == 1 ? 1 : 0}; }

  [[nodiscard]] Vec2 projected(int vertex) const {
    return scale_ * unwrapping::project(surface_.points[vertex], chart_.direction);
  }

  const Surface& surface_;
  const Chart& chart_;
  float scale_;
  bool is_speck_ = false;
};

Atlas lay_out(const std::vector<Surface>& surfaces, const std::vector<std::vector<Chart>>& charts, float scale,
              const AtlasOptions& options) {
  std::vector<unwrapping::Piece> pieces;
  for (int part = 0; part < count(surfaces); ++part) {
    for (const Chart& chart : charts[part]) pieces.push_back(FlatChart(surfaces[part], chart, scale).piece());
  }
  const unwrapping::Packing packing = unwrapping::pack(pieces, options.gutter, options.largest_side / kBlock * kBlock);
  const auto whole_blocks = [](int side) { return std::max((side + kBlock - 1) / kBlock, 1) * kBlock; };
  Atlas atlas{whole_blocks(packing.size.x()), whole_blocks(packing.size.y()), {}};
  auto placement = packing.placements.begin();
  for (int part = 0; part < count(surfaces); ++part) {
    Unwrapped& result = atlas.surfaces.emplace_back();
    result.triangles.resize(surfaces[part].triangles.size());
    std::vector<int> copies(surfaces[part].points.size(), -1);
    for (const Chart& chart : charts[part]) FlatChart(surfaces[part], chart, scale).place(*placement++, copies, result);
  }
  return atlas;
}

/// A scale past which the charts cannot fit, however well they are packed.
float scale_limit(const std::vector<Surface>& surfaces, const std::vector<std::vector<Chart>>& charts, int side) {
  float covered = 0;
  float longest = 0;
  for (int part = 0; part < count(surfaces); ++part) {
    for (const Chart& chart : charts[part]) {
      const auto flat = [&](int vertex) { return unwrapping::project(surfaces[part].points[vertex], chart.direction); };
      const Vec2 origin = flat(chart.border.front()[0]);
      for (const auto& [from, to] : chart.border) {
        covered += cross(flat(to) - origin, flat(from) - origin) / 2;
        longest = std::max(longest, (flat(to) - origin).cwiseAbs().maxCoeff());
      }
    }
  }
  return static_cast<float>(side) / std::max(longest, std::sqrt(std::abs(covered)));
}

}  // namespace

Atlas unwrap(const std::vector<Surface>& surfaces, const AtlasOptions& options) {
  std::vector<std::vector<Chart>> charts(surfaces.size());
  parallel_for(count(surfaces), [&](int part) { charts[part] = unwrapping::cut_into_charts(surfaces[part]); });
  float scale = std::min(options.texels_per_unit, scale_limit(surfaces, charts, options.largest_side));
  for (int attempt = 0; attempt < kMostTries; ++attempt) {
    Atlas atlas = lay_out(surfaces, charts, scale, options);
    const int side = std::max(atlas.width, atlas.height);
    if (side <= options.largest_side) return atlas;
    const float fit = static_cast<float>(options.largest_side) / static_cast<float>(side);
    scale *= kShrinkMargin * (atlas.width > options.largest_side ? fit : std::sqrt(fit));
  }
  throw InputError("the model has too many separate pieces for a texture {} texels wide; remove specks from the art",
                   options.largest_side);
}

std::vector<Vec3> shading_normals(const Surface& surface, const Unwrapped& unwrapped) {
  std::vector<Vec3> own(unwrapped.source.size(), Vec3::Zero());

  std::vector<Vec3> shared(surface.points.size(), Vec3::Zero());
  for (int face = 0; face < count(surface.triangles); ++face) {
    const Vec3 normal = area_vector(surface, surface.triangles[face]);
    for (const int copy : unwrapped.triangles[face]) {
      own[copy] += normal;
      shared[unwrapped.source[copy]] += normal;
    }
  }
  for (int copy = 0; copy < count(own); ++copy) {
    const Vec3& all = shared[unwrapped.source[copy]];
    const bool is_knife_edge = own[copy].normalized().dot((all - own[copy]).normalized()) < kKnifeEdge;
    if (!is_knife_edge) own[copy] = all;
    own[copy] = own[copy].isZero(0) ? Vec3::UnitZ() : own[copy].stableNormalized();
  }
  return own;
}

}  // namespace pegbar::geometry
