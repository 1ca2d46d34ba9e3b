#pragma once

#include <span>

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::raster {

/// What is nearest at the centre of each pixel.
struct Nearest {
  cv::Mat1i triangle;  ///< -1 where there is none.
  cv::Mat1f depth;     ///< The greatest z; minus infinity where there is none.
};

/// Draws both sides of the triangles. Points are in pixels, x right and y down, with the first pixel's centre at
/// (0.5, 0.5), and z grows toward the viewer. Triangles that share an edge leave no crack.
Nearest rasterise(std::span<const Vec3> points, std::span<const Triangle> triangles, cv::Size size);

}  // namespace pegbar::raster
