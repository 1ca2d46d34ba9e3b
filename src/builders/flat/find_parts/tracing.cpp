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
// A narrower hole is no more than a line between a limb and the body.
constexpr double kCrack = 3;
// A hole that lies farther in than this is a window, not a gap beside a limb.
constexpr int kLongestSlit = 75;
// How much dearer a slit is at the near end of a hole, where a seam may cross a shoulder.
constexpr float kNearChest = 5;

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
  for (int pixel = 0; pixel < grain.size().area(); ++pixel) {
    grain(pixel) = {right(pixel).dot(right(pixel)) - down(pixel).dot(down(pixel)), 2 * right(pixel).dot(down(pixel))};
  }
  cv::GaussianBlur(grain, grain, {3, 3}, 0);
  const auto energy = [&](int pixel) { return std::sqrt(grain(pixel).dot(grain(pixel))); };
  std::vector<float> energies;
  for (int pixel = 0; pixel < grain.size().area(); pixel += 7) {
    if (inside(pixel) != 0) energies.push_back(energy(pixel));
  }
  const float half = std::max(square(kFaintEdge), square(kOverNoise) * quantile(energies, 0.3F));
  for (int pixel = 0; pixel < grain.size().area(); ++pixel) grain(pixel) /= energy(pixel) + half;
  return grain;
}

void shorten(std::array<cv::Point, 2>& tie, const Contour& from, const Contour& to) {
  const auto span = [](const cv::Point& a, const cv::Point& b) { return (a - b).dot(a - b); };
  for (std::size_t i = 0; i < from.size(); i += 3) {
    for (std::size_t j = 0; j < to.size(); j += 3) {
      if (span(from[i], to[j]) < span(tie[0], tie[1])) tie = {from[i], to[j]};
    }
  }
}

/// Ties each island, such as a floating hand, to the nearest that is much larger, and drops the specks.
void join_islands(Mask& inside) {
  std::vector<Contour> islands;
  cv::findContours(inside, islands, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  std::ranges::stable_sort(islands, std::greater(), [](const Contour& island) { return cv::contourArea(island); });
  for (std::size_t k = 1; k < islands.size(); ++k) {
    if (cv::contourArea(islands[k]) + static_cast<double>(islands[k].size()) < kSpeck) {
      cv::fillPoly(inside, std::vector{islands[k]}, 0);
      continue;
    }
    std::array<cv::Point, 2> tie{islands.front().front(), islands[k].front()};
    for (std::size_t shore = 0; shore < k; ++shore) {
      if (shore == 0 || cv::contourArea(islands[shore]) > 2 * cv::contourArea(islands[k]))
        shorten(tie, islands[shore], islands[k]);
    }
    cv::line(inside, tie[0], tie[1], 255, 2);
  }
}

/// What it costs to slit the figure straight from a point to the outside, and where that ends.
std::pair<float, Vec2> slit_from(const Tracing& tracing, Vec2 point, const Vec2& heading, const Mask& outside) {
  float cost = 0;
  for (int step = 0; step < kLongestSlit; ++step, point += heading) {
    if (image::nearest(outside, point) != 0) return {cost, point};
    cost += 1.15F - tracing.line_at(point, across(heading));
  }
  return {std::numeric_limits<float>::infinity(), point};
}

/// Opens a hole along a line, and best at its far end from the chest, where a hand or a foot has closed it.
void open_hole(Tracing& tracing, const Contour& hole, const Vec2& chest, const Mask& outside) {
  const std::vector<Vec2> rim = mapped(hole, middle_of);
  const Vec2 centre = std::accumulate(rim.begin(), rim.end(), Vec2(0, 0)) / count(rim);
  // An elbow stands far out to the side, and is no end.
  const auto remove = [&](const Vec2& at) { return (at - chest).cwiseProduct(Vec2(0.4F, 1)).norm(); };
  const auto [nearest, farthest] = std::ranges::minmax(mapped(rim, remove));
  float least = std::numeric_limits<float>::max();
  std::optional<std::array<Vec2, 2>> slit;
  for (std::size_t k = 0; k < rim.size(); k += 2) {
    const float nearness = (farthest - remove(rim[k])) / (farthest - nearest + 1);
    for (int turn = -8; turn <= 8; ++turn) {
      const Vec2 heading = heading_of(angle_of(rim[k] - centre) + radians(7) * static_cast<float>(turn));
      const auto [cost, end] = slit_from(tracing, rim[k], heading, outside);
      const float weighed =
          (cost + 1) * (1 + kNearChest * std::sqrt(nearness)) * (1 + square(static_cast<float>(turn) / 8));
      if (weighed >= least) continue;
      least = weighed;
      slit = {rim[k] - heading, end};
    }
  }
  if (slit) {
    cv::line(tracing.inside, pixel_under(slit->front()), pixel_under(slit->back()), 0, 1, cv::LINE_4);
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
  const Vec2 chest(mass.m10 / mass.m00, tracing.top() + 0.27F * tracing.height());
  for (std::size_t k = 0; k < contours.size(); ++k) {
    if (nesting[k][3] < 0) continue;
    if (cv::contourArea(contours[k]) < kPinhole + kCrack * static_cast<double>(contours[k].size()) / 2) {
      cv::fillPoly(tracing.inside, std::vector{contours[k]}, 255);
    } else {
      open_hole(tracing, contours[k], chest, outside);
    }
  }
}

void settle_shape(Tracing& tracing) {
  join_islands(tracing.inside);
  open_loops(tracing);
  cv::distanceTransform(tracing.inside, tracing.depth, cv::DIST_L2, cv::DIST_MASK_5);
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
  tracing.inside = alpha > kCovered * fullest;
  // Dust may be too faint to survive shrinking.
  if (fullest == 0) tracing.inside(tracing.frame).setTo(255);
  tracing.grain = grain_of(tracing.colours, tracing.inside);
  settle_shape(tracing);
  return tracing;
}

Tracing without(const Tracing& tracing, const Mask& patch) {
  const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5});
  Mask solid;
  cv::morphologyEx(tracing.inside & ~patch, solid, cv::MORPH_OPEN, disc);
  Mask near;
  cv::dilate(patch, near, disc, {-1, -1}, 2);
  Tracing bare = tracing;
  bare.inside = Mask(solid | (tracing.inside & ~near));
  bare.depth = cv::Mat1f();
  if (cv::countNonZero(bare.inside) == 0) return tracing;
  settle_shape(bare);
  return bare;
}

}  // namespace pegbar::builders::parting
