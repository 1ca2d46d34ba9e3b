#include "builders/figure/stencil.hpp"

#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

constexpr float kRowsInFigure = 240;  // Fine enough for a wrist, and coarse enough to compare every pair of parts.

Stencil counted(const cv::Rect& rect, const Mask& mask) {
  return {rect, mask, static_cast<float>(cv::countNonZero(mask))};
}

cv::Rect padded(const cv::Rect& rect, int pixels) {
  return rect - cv::Point(pixels, pixels) + cv::Size(2 * pixels, 2 * pixels);
}

}  // namespace

Mask Stencil::within(const cv::Rect& frame) const {
  Mask result(frame.size(), 0);
  if (const cv::Rect shared = rect & frame; !shared.empty())
    mask(shared - rect.tl()).copyTo(result(shared - frame.tl()));
  return result;
}

Stencil Stencil::grown(int pixels) const {
  if (area == 0 || pixels == 0) return *this;
  const cv::Rect frame = padded(rect, pixels);
  cv::Mat1f distance;
  cv::distanceTransform(within(frame) == 0, distance, cv::DIST_L2, cv::DIST_MASK_3);
  return counted(frame, distance <= pixels + 0.4);
}

Stencil Stencil::convex() const {
  std::vector<cv::Point> inside;
  std::vector<cv::Point> hull;
  cv::findNonZero(mask, inside);
  cv::convexHull(inside, hull);
  Mask filled = mask.clone();
  cv::fillConvexPoly(filled, hull, 255);
  return counted(rect, filled);
}

std::vector<Vec2> Stencil::points() const {
  std::vector<Vec2> found;
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) {
      if (mask(y, x) != 0) found.emplace_back(rect.x + x + 0.5, rect.y + y + 0.5);
    }
  }
  return found;
}

float Stencil::inner_radius() const {
  const cv::Mat1f distance = image::depth_within(mask);
  return *std::max_element(distance.begin(), distance.end());
}

Stencil operator&(const Stencil& a, const Stencil& b) {
  const cv::Rect shared = a.rect & b.rect;
  if (shared.empty()) return {};
  return counted(shared, a.mask(shared - a.rect.tl()) & b.mask(shared - b.rect.tl()));
}

Stencil operator|(const Stencil& a, const Stencil& b) {
  const cv::Rect whole = a.rect | b.rect;
  if (whole.empty()) return {};
  return counted(whole, a.within(whole) | b.within(whole));
}

float stencil_step(const Figure& figure) {
  // A snake is far longer than it is tall.
  float longest = figure.height;
  for (const FigurePart& part : figure.parts) {
    for (const PartDrawing& drawing : part.drawings)
      longest = std::max(longest, drawing.bounds().sizes().maxCoeff() / 2);
  }
  return longest / kRowsInFigure;
}

Stencil stencil_of(const PartDrawing& drawing, float step) {
  const Lattice lattice = Lattice::around(drawing.bounds(), step, 1);
  Mask mask = drawing.coverage_on(lattice, 1) >= 128;
  if (cv::countNonZero(mask) == 0) mask(mask.rows / 2, mask.cols / 2) = 255;
  return counted({cv::Point(cvRound(lattice.origin.x() / step), cvRound(lattice.origin.y() / step)), lattice.size},
                 mask);
}

Stencils stencils_of(const Figure& figure) {
  const float step = stencil_step(figure);
  Stencils stencils(figure.parts.size(), std::vector<Stencil>(figure.views.size()));
  parallel_for(count(figure.parts), [&](int part) {
    for (const PartDrawing& drawing : figure.parts[part].drawings) {
      stencils[part][drawing.view] = stencil_of(drawing, step);
    }
  });
  return stencils;
}

}  // namespace pegbar::builders
