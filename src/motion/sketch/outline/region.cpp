#include "motion/sketch/outline/region.hpp"

#include <algorithm>
#include <array>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::motion::sketch {
namespace {

/// Room round the ink for a limb that is tried outside it.
constexpr float kMargin = 0.2F;
/// A far stray must not make the grid large.
constexpr float kFarthestCell = 1.3F;
/// In pixels, the radii of ever smaller balls that are rolled into the creases, and of one that finds holes.
constexpr std::array kTighterBalls{2.1F, 1.5F, 1.1F, 0.5F};
constexpr float kHoleBall = 1.1F;
/// Pixels of ink.
constexpr int kMostStranded = 4;
/// In pixels and as a share of the region. A smaller patch is a blot, and a larger one the body.
constexpr int kSmallestHole = 2;
constexpr double kLargestHole = 0.12;
/// In pixels, for a patch in the top third.
constexpr int kLargestEye = 25;
/// As a share of the greatest depth. A patch that lies deeper is a button.
constexpr double kDeepestHole = 0.7;
constexpr int kMostPatches = 64;
/// How far the top of the chest is above a figure's centre of area.
constexpr float kChestRise = 0.3F;
/// How much a cut leans away from the chest, so that it runs along the trunk and not across the forearm.
constexpr double kCutSlant = 0.7;

cv::Mat1f distance_to_clear(const Mask& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

Grid grid_over(const Ink& ink) {
  Box2 box(Vec2::Zero());
  for (const Stroke& stroke : ink.strokes) {
    for (const Vec2& point : stroke) box.extend(point.cwiseMax(-kFarthestCell).cwiseMin(kFarthestCell));
  }
  const Vec2 size = (box.sizes().array() + 2 * kMargin) / Grid::kPixel;
  return {box.min().array() - kMargin, {cvCeil(size.x()), cvCeil(size.y())}};
}

Mask paper_of(const Ink& ink, const Grid& grid) {
  const auto pixel_of = [&](const Vec2& point) {
    const Vec2 pixel = grid.to_pixels(point);
    return cv::Point(cvFloor(pixel.x()), cvFloor(pixel.y()));
  };
  Mask paper(grid.size, 255);
  for (const Stroke& stroke : ink.strokes) cv::polylines(paper, mapped(stroke, pixel_of), false, 0);
  return paper;
}

/// What a ball of that many pixels' radius cannot roll over from outside. `room` is the distance to the ink.
Mask shut_off(const cv::Mat1f& room, float ball) {
  Mask unreached = room > ball;
  cv::rectangle(unreached, {{0, 0}, room.size()}, 255);
  cv::floodFill(unreached, {0, 0}, 1);
  const Mask shut = distance_to_clear(unreached != 1) > ball;
  // A line by itself encloses nothing, unless it is as short as a thin wrist.
  Mask broad;
  cv::morphologyEx(shut, broad, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  cv::dilate(broad, broad, Mask::ones(5, 5));
  return shut & broad;
}

Region region_of(const Grid& grid, const Mask& inside) {
  Region region{grid, inside, {}};
  region.depth = (distance_to_clear(inside) - distance_to_clear(~inside) - 0.5) * Grid::kPixel;
  cv::min(region.depth, kFarthestCell, region.depth);
  cv::max(region.depth, -kFarthestCell, region.depth);
  return region;
}

/// Clears the small patches of paper that nowhere come up to the outer line.
void clear_holes(const cv::Mat1f& room, Mask& inside) {
  const cv::Mat1f depth = distance_to_clear(inside);
  const double largest = kLargestHole * cv::countNonZero(inside);
  const cv::Rect box = cv::boundingRect(inside);
  double deepest = 0;
  cv::minMaxLoc(depth, nullptr, &deepest);
  cv::Mat1i patches;
  const int found = std::min(kMostPatches, cv::connectedComponents((room > kHoleBall) & inside, patches, 4));
  for (int patch = 1; patch < found; ++patch) {
    const Mask core = patches == patch;
    const int area = cv::countNonZero(core);
    if (area < kSmallestHole || area > largest) continue;
    if (area < kLargestEye && cv::boundingRect(core).y > box.y + box.height * 2 / 3) continue;
    double shallowest = 0;
    cv::minMaxLoc(depth, &shallowest, nullptr, nullptr, nullptr, core);
    if (shallowest > kHoleBall + 2 && shallowest < kDeepestHole * deepest)
      inside.setTo(0, distance_to_clear(~core) <= kHoleBall);
  }
}

}  // namespace

Region enclosed_by(const Ink& ink, float gap) {
  const Grid grid = grid_over(ink);
  return region_of(grid, shut_off(distance_to_clear(paper_of(ink, grid)), gap / 2 / Grid::kPixel));
}

Region tightened(Region region, const Ink& ink) {
  const cv::Mat1f room = distance_to_clear(paper_of(ink, region.grid));
  for (const float ball : kTighterBalls) {
    const Mask inside = shut_off(room, ball);
    // A ball that has slipped in through a gap leaves the line that it passed with nothing behind it.
    const Mask stranded = (room == 0) & region.inside & (distance_to_clear(~inside) > 2);
    if (cv::countNonZero(stranded) > kMostStranded) break;
    region.inside = inside;
  }
  Mask inside = region.inside.clone();
  clear_holes(room, inside);
  return region_of(region.grid, inside);
}

Region with_loops_cut(const Region& region) {
  std::vector<std::vector<cv::Point>> edges;
  std::vector<cv::Vec4i> nesting;
  cv::findContours(region.inside, edges, nesting, cv::RETR_CCOMP, cv::CHAIN_APPROX_NONE);
  const cv::Moments mass = cv::moments(region.inside, true);
  Mask inside = region.inside.clone();
  for (int hole = 0; hole < count(edges); ++hole) {
    const int outer = nesting[hole][3];
    if (outer < 0) continue;
    const cv::Point chest(cvRound(mass.m10 / mass.m00), cvRound(mass.m01 / mass.m00 + kChestRise / Grid::kPixel));
    const cv::Point from = std::ranges::max(edges[hole], {}, [&](const cv::Point& at) { return cv::norm(at - chest); });
    const cv::Point to = std::ranges::min(
        edges[outer], {}, [&](const cv::Point& at) { return cv::norm(at - from) - kCutSlant * cv::norm(at - chest); });
    cv::line(inside, from, to, 0, 2);
  }
  return region_of(region.grid, inside);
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
