#include "render/shadow.hpp"

#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"
#include "raster/nearest.hpp"
#include "raster/triangle.hpp"

namespace pegbar::render {
namespace {

/// One layer of the shadow. Lengths are shares of the character's size.
struct Layer {
  float strength;
  float half_height;  ///< What is this far off the ground casts half as much.
  float blur;
};

/// A tight one that plants the feet, and a wide one for the body.
constexpr Layer kContact{0.42F, 0.025F, 0.014F};
constexpr Layer kAmbient{0.30F, 0.6F, 0.05F};

/// Cells across the character: enough that the tighter blur hides them. Parts that fly far apart get coarser ones.
constexpr float kCells = 128;
constexpr float kMostCells = 512;

/// A dusky blue, to go with toon shade.
constexpr std::array<float, 3> kShadowColour{38, 36, 62};

/// For each cell, minus the height of the lowest point over it.
cv::Mat1f underside(const Posed& posed, const GroundShadow& shadow, cv::Size cells) {
  geometry::Surface from_below;
  for (const PosedMesh& mesh : posed) {
    geometry::append(from_below, {mesh.vertices.points, mesh.mesh->surface.triangles});
  }
  for (Vec3& point : from_below.points) {
    const Vec3 offset = point - shadow.corner;
    point = Vec3(offset.x() / shadow.cell, offset.z() / shadow.cell, -offset.y());
  }
  return raster::rasterise(from_below.points, from_below.triangles, cells).depth;
}

cv::Mat1f darkness_of(const Layer& layer, const cv::Mat1f& depths, float size, float cell) {
  cv::Mat1f darkness = depths.clone();
  for (float& value : darkness) value = layer.strength / (1 + square(value / (layer.half_height * size)));
  cv::GaussianBlur(darkness, darkness, {}, layer.blur * size / cell);
  return darkness;
}

/// From the shadow's cells to homogeneous pixels.
Eigen::Matrix3f homography(const GroundShadow& shadow, const Camera& camera) {
  const Eigen::Matrix4f projection = camera.projection();
  Eigen::Matrix<float, 4, 3> ground;
  ground << projection.col(0) * shadow.cell, projection.col(2) * shadow.cell, projection * shadow.corner.homogeneous();
  Eigen::Matrix3f to_canvas;
  to_canvas << ground.topRows<2>(), ground.row(3);
  return to_canvas;
}

cv::Rect pixels_under(const Eigen::Matrix3f& to_canvas, const Box2& cells, cv::Size size) {
  Box2 box;
  for (const auto corner : {Box2::BottomLeft, Box2::BottomRight, Box2::TopLeft, Box2::TopRight}) {
    const Vec3 point = to_canvas * cells.corner(corner).homogeneous();
    if (point.z() <= 0) return {{}, size};
    box.extend(point.hnormalized());
  }
  box.clamp(Box2(Vec2::Zero(), Vec2(size.width, size.height)));
  return box.isEmpty() ? cv::Rect() : raster::pixels_of(box);
}

void darken(Pixel& pixel, float darkness) {
  const float alpha = darkness + static_cast<float>(pixel[3]) / 255 * (1 - darkness);
  const float share = darkness / alpha;
  for (int channel = 0; channel < 3; ++channel) {
    const auto under = static_cast<float>(pixel[channel]);
    pixel[channel] = cvRound(under + (kShadowColour[channel] - under) * share);
  }
  pixel[3] = cvRound(alpha * 255);
}

}  // namespace

GroundShadow cast_shadow(const Posed& posed, float ground_height, float size) {
  const Box3 box = bounds(posed);
  if (box.isEmpty()) return {};
  GroundShadow shadow;
  shadow.cell = std::max(size / kCells, box.sizes().maxCoeff() / kMostCells);
  const float margin = 3 * kAmbient.blur * size + shadow.cell;
  // Whole cells from the world's origin, so that the shadow of a planted foot holds still.
  shadow.corner = ((box.min().array() - margin) / shadow.cell).floor() * shadow.cell;
  shadow.corner.y() = ground_height;
  const Vec3 cells = ((box.sizes().array() + 2 * margin) / shadow.cell).ceil() + 1;
  const cv::Mat1f depths = underside(posed, shadow, {cvRound(cells.x()), cvRound(cells.z())});
  shadow.darkness = darkness_of(kContact, depths, size, shadow.cell) + darkness_of(kAmbient, depths, size, shadow.cell);
  return shadow;
}

void draw_shadow(const GroundShadow& shadow, const Camera& camera, Image& canvas) {
  constexpr float kFaintest = 0.5F / 255;
  const Eigen::Matrix3f to_canvas = homography(shadow, camera);
  const Eigen::Matrix3f to_cells = to_canvas.inverse();
  if (shadow.darkness.empty() || to_canvas.determinant() <= 0 || !to_cells.allFinite()) return;
  const Box2 cells(Vec2::Zero(), Vec2(shadow.darkness.cols, shadow.darkness.rows));
  const cv::Rect box = pixels_under(to_canvas, cells, canvas.size());
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const Vec3 ray = to_cells * Vec3(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 1);
      if (ray.z() <= 0) continue;
      // Past the last cell, its darkness of nothing repeats.
      const float darkness = image::bilinear(shadow.darkness, {ray.x() / ray.z(), ray.y() / ray.z()});
      if (darkness > kFaintest) darken(canvas(y, x), darkness);
    }
  }
}

}  // namespace pegbar::render
