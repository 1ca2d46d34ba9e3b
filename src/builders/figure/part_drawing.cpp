#include "builders/figure/part_drawing.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// An island this much smaller than the largest is a slip of the pen; freckles are all about one size.
constexpr double kSlipShare = 0.003;
// So is a larger dot that is far off, by this share of the part's size.
constexpr double kStrayShare = 0.03;
constexpr double kStrayDistance = 0.4;
// A hole this much smaller than the part is a gap that the fill missed.
constexpr double kPinholeShare = 0.001;

}  // namespace

void PartDrawing::set_cel(Cel paint) {
  cel = std::move(paint);
  Mask solid = image::alpha_of(cel.pixels);
  double strongest = 0;
  cv::minMaxLoc(solid, nullptr, &strongest);
  opacity = static_cast<float>(strongest / 255);
  if (strongest < 255) solid *= 255 / strongest;

  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Vec4i> nesting;
  cv::findContours(solid >= 128, contours, nesting, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
  const std::vector<double> areas =
      mapped(contours, [](auto& contour) { return cv::contourArea(contour) + cv::arcLength(contour, true) / 2 + 1; });
  const double largest = *std::max_element(areas.begin(), areas.end());
  const cv::Rect main = cv::boundingRect(contours[std::max_element(areas.begin(), areas.end()) - areas.begin()]);
  const auto is_stray = [&](int island) {
    const cv::Rect both = main | cv::boundingRect(contours[island]);
    const bool far = std::max(both.width - main.width, both.height - main.height) >
                     kStrayDistance * std::max(main.width, main.height);
    return areas[island] < (far ? kStrayShare : kSlipShare) * largest;
  };
  std::vector<cv::Point2f> corners;
  perimeter = 4;
  islands = 0;
  for (int i = 0; i < count(contours); ++i) {
    const bool is_hole = nesting[i][3] >= 0;
    if (is_hole ? areas[i] < kPinholeShare * largest && !is_stray(nesting[i][3]) : is_stray(i)) {
      cv::fillPoly(solid, std::vector{contours[i]}, is_hole ? 255 : 0);
    } else if (!is_hole) {
      ++islands;
      perimeter += static_cast<float>(cv::arcLength(contours[i], true));
      std::vector<cv::Point> convex;
      cv::convexHull(contours[i], convex);
      for (const cv::Point& pixel : convex) {
        for (int k = 0; k < 4; ++k) corners.emplace_back(cel.offset + pixel + cv::Point(k % 2, k / 2));
      }
    }
  }
  cv::copyMakeBorder(solid, bordered_ = Mask(), 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  coverage = bordered_(cv::Rect({1, 1}, solid.size()));
  painted = static_cast<float>(cv::sum(solid)[0] / 255);
  std::vector<cv::Point2f> convex;
  cv::convexHull(corners, convex);
  hull.clear();
  for (const cv::Point2f& corner : convex) hull.emplace_back(corner.x, corner.y);
}

Box2 PartDrawing::bounds() const {
  Box2 box;
  for (const Vec2& corner : hull) box.extend(placement.to_plane(corner));
  return box;
}

Mask PartDrawing::coverage_on(const Lattice& lattice, int samples) const {
  const cv::Size fine = lattice.size * samples;
  const float step = lattice.step / static_cast<float>(samples);
  const Vec2 limit(bordered_.cols - 1, bordered_.rows - 1);
  Mask result(fine, 0);
  for (int row = 0; row < fine.height; ++row) {
    const Vec2 start = lattice.origin + step * Vec2(0.5, row + 0.5);
    // In the pixels of the bordered coverage, from the first one's centre.
    const Vec2 first = to_cel(start) + Vec2(0.5F, 0.5F);
    const Vec2 stride = (to_cel(start + Vec2(step * static_cast<float>(fine.width), 0)) - to_cel(start)) / fine.width;
    for (int column = 0; column < fine.width; ++column) {
      const float x = first.x() + static_cast<float>(column) * stride.x();
      const float y = first.y() + static_cast<float>(column) * stride.y();
      if (x < 0 || y < 0 || x >= limit.x() || y >= limit.y()) continue;
      const uchar* upper = bordered_[static_cast<int>(y)] + static_cast<int>(x);
      const uchar* lower = upper + bordered_.cols;
      const bool flat = upper[0] == upper[1] && upper[0] == lower[0] && upper[0] == lower[1];
      result(row, column) =
          flat ? upper[0] : cv::saturate_cast<uchar>(image::bilinear(bordered_, Vec2(x + 0.5F, y + 0.5F)));
    }
  }
  if (samples > 1) cv::resize(result, result, lattice.size, 0, 0, cv::INTER_AREA);
  return result;
}

Image PartDrawing::colours_on(const Lattice& lattice) const {
  Image picture(lattice.size);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) picture(y, x) = image::nearest(cel.pixels, to_cel(lattice.centre(x, y)));
  }
  return picture;
}

PartDrawing PartDrawing::mirrored(float yaw) const {
  PartDrawing flipped = *this;
  flipped.heading = Heading(yaw);
  flipped.placement.move(Eigen::Affine2f(Eigen::Scaling(-1.0F, 1.0F)));
  flipped.borrowed = true;
  return flipped;
}

}  // namespace pegbar::builders
