#include "motion/sketch/outline/region.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::motion::sketch {
namespace {

/// Room round the ink for a limb that is tried outside it.
constexpr float kMargin = 0.2F;
/// A far stray must not make the grid large.
constexpr float kFarthest = 1.3F;

cv::Mat1f distance_to_clear(const Mask& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

Grid grid_over(const Ink& ink) {
  Box2 box(Vec2::Zero());
  for (const Stroke& stroke : ink.strokes) {
    for (const Vec2& point : stroke) box.extend(point.cwiseMax(-kFarthest).cwiseMin(kFarthest));
  }
  const Vec2 size = (box.sizes().array() + 2 * kMargin) / Grid::kPixel;
  return {box.min().array() - kMargin, {cvCeil(size.x()), cvCeil(size.y())}};
}

}  // namespace

Region enclosed_by(const Ink& ink, float gap) {
  Region region;
  region.grid = grid_over(ink);
  const auto pixel_of = [&](const Vec2& point) {
    const Vec2 pixel = region.grid.to_pixels(point);
    return cv::Point(cvFloor(pixel.x()), cvFloor(pixel.y()));
  };
  Mask paper(region.grid.size, 255);
  for (const Stroke& stroke : ink.strokes) cv::polylines(paper, mapped(stroke, pixel_of), false, 0);
  // What a ball as wide as the gap can roll over from outside.
  const float ball = gap / 2 / Grid::kPixel;
  Mask unreached = distance_to_clear(paper) > ball;
  cv::rectangle(unreached, {{0, 0}, region.grid.size}, 255);
  cv::floodFill(unreached, {0, 0}, 1);
  region.inside = distance_to_clear(unreached != 1) > ball;
  // A line by itself encloses nothing.
  cv::morphologyEx(region.inside, region.inside, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  region.depth = (distance_to_clear(region.inside) - distance_to_clear(~region.inside) - 0.5) * Grid::kPixel;
  cv::min(region.depth, kFarthest, region.depth);
  cv::max(region.depth, -kFarthest, region.depth);
  return region;
}

float share_on(const Region& region, const Ink& ink) {
  float near = 0;
  float points = 0;
  for (const Stroke& stroke : ink.strokes) {
    for (const Vec2& point : stroke) {
      near += static_cast<float>(image::nearest(region.depth, region.grid.to_pixels(point)) > -2.2F * Grid::kPixel);
      points += 1;
    }
  }
  return near / std::max(points, 1.0F);
}

}  // namespace pegbar::motion::sketch
