#pragma once

#include <vector>

#include "raster/bins.hpp"
#include "raster/scene.hpp"
#include "raster/triangle.hpp"

namespace pegbar::raster {

/// A triangle on the canvas: one of a batch, or a piece that clipping left of it.
struct Facet {
  TriangleSetup setup;
  const Batch* batch = nullptr;
  int triangle = 0;
  bool backward = false;
  /// Column by column, the barycentric place of each corner in the batch's triangle, over that corner's w.
  Eigen::Matrix3f corners;
};

/// The facets of a scene that the viewer may see, sorted into tiles.
struct Facets {
  std::vector<Facet> list;
  Bins bins;
  cv::Size canvas;
};

/// Culls, clips and sets up the triangles of every batch.
Facets make_facets(std::span<const Batch> batches, cv::Size canvas);

/// Pixel coordinates and depth of each point; not finite for those that clipping would remove.
std::vector<Vec3> project(std::span<const Vec4> points);

/// How a triangle of the batch runs when its front is toward the viewer.
inline Winding front_winding(const Batch& batch) {
  return batch.mirrored ? Winding::kClockwise : Winding::kAnticlockwise;
}

}  // namespace pegbar::raster
