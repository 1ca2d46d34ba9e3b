#include "builders/flat/find_parts/tracing.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

using Contour = std::vector<cv::Point>;

constexpr int kMargin = 6;
// Of the greatest alpha. Low, since a pen's line is thinner than a working pixel.
constexpr double kCovered = 0.3;
// Levels a pixel at which an edge is half clear: a black line on dark cloth still counts.
constexpr float kFaintEdge = 4;
// Crayon and paper have a grain, which an edge must stand out from by this factor.
constexpr float kOverNoise = 2.5F;
// In pixels. A smaller hole is a flaw in the paint, and a smaller island a speck.
constexpr double kPinhole = 12;
constexpr double kSpeck = 60;
// A hole that lies farther in than this is a window, not a gap beside a limb.
constexpr int kLongestSlit = 75;

Image shrunk(const Image& pixels, const cv::Size& size) {
  Image weighted;
  cv::cvtColor(pixels, weighted, cv::COLOR_RGBA2mRGBA);
  cv::resize(weighted, weighted, size, 0, 0, size.width < pixels.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::copyMakeBorder(weighted, weighted, kMargin, kMargin, kMargin, kMargin, cv::BORDER_CONSTANT);
  return weighted;
}

/// The structure tensor of the colours, which sees an ink line and an edge between two paints alike.
cv::Mat2f grain_of(const Image& colours, const Mask& inside) {
  cv::Mat4f right;
  cv::Mat4f down;
  cv::Scharr(colours, right, CV_32F, 1, 0, 1.0 / 64);
  cv::Scharr(colours, down, CV_32F, 0, 1, 1.0 / 64);
  cv::Mat2f grain(colours.size());
  for (int pixel = 0; pixel < static_cast<int>(grain.total()); ++pixel) {
    grain(pixel) = {right(pixel).dot(right(pixel)) - down(pixel).dot(down(pixel)), 2 * right(pixel).dot(down(pixel))};
  }
  cv::GaussianBlur(grain, grain, {3, 3}, 0);
  const auto energy = [&](int pixel) { return std::sqrt(grain(pixel).dot(grain(pixel))); };
  std::vector<float> energies;
  for (int pixel = 0; pixel < static_cast<int>(grain.total()); pixel += 7) {
    if (inside(pixel) != 0) energies.push_back(energy(pixel));
  }
  const float half = std::max(square(kFaintEdge), square(kOverNoise) * quantile(energies, 0.3F));
  for (int pixel = 0; pixel < static_cast<int>(grain.total()); ++pixel) grain(pixel) /= energy(pixel) + half;
  return grain;
}

/// Ties each island, such as a floating hand, to the nearest point of those that are larger, and drops the specks.
void join_islands(Mask& inside) {
  std::vector<Contour> islands;
  cv::findContours(inside, islands, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  std::ranges::stable_sort(islands, std::greater(), [](const Contour& island) { return cv::contourArea(island); });
  Contour shore = islands.front();
  for (std::size_t k = 1; k < islands.size(); ++k) {
    if (cv::contourArea(islands[k]) + static_cast<double>(islands[k].size()) < kSpeck) {
      cv::fillPoly(inside, std::vector{islands[k]}, 0);
      continue;
    }
    std::array<cv::Point, 2> tie{shore.front(), islands[k].front()};
    const auto span = [](const cv::Point& a, const cv::Point& b) { return (a - b).dot(a - b); };
    for (std::size_t i = 0; i < islands[k].size(); i += 3) {
      for (std::size_t j = 0; j < shore.size(); j += 3) {
        if (span(shore[j], islands[k][i]) < span(tie[0], tie[1])) tie = {shore[j], islands[k][i]};
      }
    }
    cv::line(inside, tie[0], tie[1], 255, 2);
    shore.insert(shore.end(), islands[k].begin(), islands[k].end());
  }
}

/// Opens a hole at its far end from the chest, where a hand or a foot has closed it, along a line if there is one.
void open_hole(Tracing& tracing, const Contour& hole, const Vec2& chest, const Mask& outside) {
  const std::vector<Vec2> rim = mapped(hole, middle_of);
  const Vec2 start = std::ranges::max(rim, {}, [&](const Vec2& point) { return (point - chest).squaredNorm(); });
  const Vec2 back = std::ranges::max(rim, {}, [&](const Vec2& point) { return (point - start).squaredNorm(); });
  const float onward = angle_of((start - back).normalized() + (start - chest).normalized());
  float least = kLongestSlit;
  std::optional<Vec2> end;
  for (int turn = -16; turn <= 16; ++turn) {
    const Vec2 heading = heading_of(onward + radians(4) * static_cast<float>(turn));
    float cost = 0;
    Vec2 point = start;
    for (int step = 0; step < kLongestSlit && image::nearest(outside, point) == 0; ++step, point += heading) {
      cost += (1.2F - tracing.line_at(point, across(heading))) * (1 + square(static_cast<float>(turn) / 10));
    }
    if (image::nearest(outside, point) == 0 || cost >= least) continue;
    least = cost;
    end = point;
  }
  if (end) {
    cv::line(tracing.inside, pixel_under(start - heading_of(onward)), pixel_under(*end), 0, 1, cv::LINE_4);
  } else {
    cv::fillPoly(tracing.inside, std::vector{hole}, 255);
  }
}

void open_loops(Tracing& tracing) {
  std::vector<Contour> contours;
  std::vector<cv::Vec4i> nesting;
  cv::findContours(tracing.inside, contours, nesting, cv::RETR_CCOMP, cv::CHAIN_APPROX_NONE);
  Mask outside = tracing.inside.clone();
  cv::floodFill(outside, {0, 0}, 1);
  outside = outside == 1;
  const cv::Moments mass = cv::moments(tracing.inside, true);
  const Vec2 chest(mass.m10 / mass.m00, tracing.top() + 0.3F * tracing.height());
  for (std::size_t k = 0; k < contours.size(); ++k) {
    if (nesting[k][3] < 0) continue;
    if (cv::contourArea(contours[k]) < kPinhole) {
      cv::fillPoly(tracing.inside, std::vector{contours[k]}, 255);
    } else {
      open_hole(tracing, contours[k], chest, outside);
    }
  }
}

}  // namespace

float Tracing::line_at(const Vec2& point, const Vec2& normal) const {
  const cv::Vec2f& here = image::nearest(grain, point);
  return std::max(0.0F, here[0] * (square(normal.x()) - square(normal.y())) + 2 * here[1] * normal.x() * normal.y());
}

float Tracing::line_at(const Vec2& point) const {
  const cv::Vec2f& here = image::nearest(grain, point);
  return std::sqrt(here.dot(here));
}

float Tracing::depth_at(const Vec2& point) const {
  return image::nearest(depth, point);
}

Tracing trace_figure(const Image& pixels) {
  const double scale = kSize / static_cast<double>(std::max(pixels.rows, pixels.cols));
  Tracing tracing;
  tracing.frame = {kMargin, kMargin, std::max(1, cvRound(scale * pixels.cols)),
                   std::max(1, cvRound(scale * pixels.rows))};
  tracing.colours = shrunk(pixels, tracing.frame.size());
  const Mask alpha = image::alpha_of(tracing.colours);
  double fullest = 0;
  cv::minMaxLoc(alpha, nullptr, &fullest);
  tracing.inside = alpha >= kCovered * fullest;
  tracing.grain = grain_of(tracing.colours, tracing.inside);
  if (fullest > 0) {
    join_islands(tracing.inside);
    open_loops(tracing);
  }
  cv::distanceTransform(tracing.inside, tracing.depth, cv::DIST_L2, cv::DIST_MASK_5);
  return tracing;
}

}  // namespace pegbar::builders::parting
