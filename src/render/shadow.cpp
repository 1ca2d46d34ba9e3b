#include "render/shadow.hpp"

#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"
#include "raster/nearest.hpp"
#include "render/ground.hpp"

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

/// Upright cards have no underside, so each point is given some girth.
cv::Mat1f thickened_underside(const Posed& posed, const GroundShadow& shadow, cv::Size cells, float size) {
  constexpr float kGirth = 0.025F;  // Of the size, to each side.
  cv::Mat1f depths(cells, -std::numeric_limits<float>::max());
  for (const PosedMesh& mesh : posed) {
    for (const Vec3& point : mesh.vertices.points) {
      const Vec3 offset = point - shadow.corner;
      if (!offset.allFinite()) continue;
      float& depth = depths(cvFloor(offset.z() / shadow.cell), cvFloor(offset.x() / shadow.cell));
      depth = std::max(depth, -offset.y());
    }
  }
  const int side = 2 * cvCeil(kGirth * size / shadow.cell) + 1;
  cv::dilate(depths, depths, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
  return depths;
}

cv::Mat1f darkness_of(const Layer& layer, const cv::Mat1f& depths, float size, float cell) {
  cv::Mat1f darkness = depths.clone();
  for (float& value : darkness) value = layer.strength / (1 + square(value / (layer.half_height * size)));
  cv::GaussianBlur(darkness, darkness, {}, layer.blur * size / cell);
  return darkness;
}

}  // namespace

GroundShadow cast_shadow(const Posed& posed, float ground_height, float size, bool is_flat) {
  const Box3 box = bounds(posed);
  if (box.isEmpty()) return {};
  GroundShadow shadow;
  shadow.cell = std::max(size / kCells, box.sizes().maxCoeff() / kMostCells);
  const float margin = 3 * kAmbient.blur * size + shadow.cell;
  // Whole cells from the world's origin, so that the shadow of a planted foot holds still.
  shadow.corner = ((box.min().array() - margin) / shadow.cell).floor() * shadow.cell;
  shadow.corner.y() = ground_height;
  const Vec3 cells = ((box.sizes().array() + 2 * margin) / shadow.cell).ceil() + 1;
  const cv::Size grid(cvRound(cells.x()), cvRound(cells.z()));
  const cv::Mat1f depths = is_flat ? thickened_underside(posed, shadow, grid, size) : underside(posed, shadow, grid);
  shadow.darkness = darkness_of(kContact, depths, size, shadow.cell) + darkness_of(kAmbient, depths, size, shadow.cell);
  return shadow;
}

void draw_shadow(const GroundShadow& shadow, const Camera& camera, Image& canvas) {
  if (shadow.darkness.empty()) return;
  const Box2 cells(Vec2::Zero(), Vec2(shadow.darkness.cols, shadow.darkness.rows));
  const GroundView view = view_ground(shadow.corner, shadow.cell, cells, camera);
  for (int y = view.pixels.y; y < view.pixels.br().y; ++y) {
    for (int x = view.pixels.x; x < view.pixels.br().x; ++x) {
      const Vec3 ray = view.ray(x, y);
      if (ray.z() <= 0) continue;
      // Past the last cell, its darkness of nothing repeats.
      darken(canvas(y, x), image::bilinear(shadow.darkness, {ray.x() / ray.z(), ray.y() / ray.z()}));
    }
  }
}

}  // namespace pegbar::render
