#pragma once

#include <functional>
#include <vector>

#include "raster/bins.hpp"
#include "raster/clipping.hpp"
#include "raster/scene.hpp"
#include "raster/triangle.hpp"

namespace pegbar::raster {

/// A triangle on the canvas: one of a batch, or a piece that clipping left of it.
struct Facet {
  TriangleSetup setup;
  const Batch* batch = nullptr;
  int triangle = 0;
  bool backward = false;
  Eigen::Matrix3f corners;  ///< As a piece has them.
};

/// Depths, which grow toward the viewer.
struct DepthRange {
  float farthest = -kNoDepth;
  float nearest = kNoDepth;

  void extend(float depth) {
    farthest = std::min(farthest, depth);
    nearest = std::max(nearest, depth);
  }
};

/// Of a plane, over some pixels.
DepthRange range_over(const Plane& depth, const cv::Rect& pixels);

/// The triangles of a scene that the viewer may see, sorted into tiles. Little more than a bit is kept of each, and it
/// is set up when its tile is drawn, so copies of a model take almost no memory.
class Facets {
 public:
  /// Some of 32 triangles in a row.
  struct Cluster {
    int batch = 0;
    int first = 0;
    std::uint32_t members = 0;
  };

  struct Bin {
    std::vector<Cluster> clusters;
    cv::Rect touched;
    DepthRange depths;
  };

  /// The scene must outlive this.
  Facets(const Scene& scene, cv::Size canvas);

  [[nodiscard]] const Bin& at(cv::Point pixel) const { return bins_.at(pixel); }
  [[nodiscard]] cv::Size canvas() const { return canvas_; }
  [[nodiscard]] int rows() const { return bins_.rows(); }
  [[nodiscard]] const Projector& projector(int batch) const { return projectors_[batch]; }

  /// Those of one kind in the tile at this origin, in the scene's order. If only some of the tile's pixels
  /// are `wanted`, those that are near none of them may be left out.
  void for_each(cv::Point origin, AlphaMode alpha, const std::function<void(const Facet&)>& visit,
                const PixelSet* wanted = nullptr) const;

 private:
  void add(int batch, int triangle, const std::array<Vec3, 3>& points);

  std::span<const Batch* const> batches_;
  std::vector<Projector> projectors_;
  cv::Size canvas_;
  TileGrid<Bin> bins_;
};

/// How a triangle of the batch runs when its front is toward the viewer.
inline Winding front_winding(const Batch& batch) {
  return batch.mirrored ? Winding::kClockwise : Winding::kAnticlockwise;
}

}  // namespace pegbar::raster
