#include "image/fields.hpp"

#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"

namespace pegbar::image {

cv::Mat1f signed_distance(const Mask& coverage) {
  cv::Mat1f inside;
  cv::Mat1f outside;
  cv::distanceTransform(coverage >= 128, inside, cv::DIST_L2, cv::DIST_MASK_5);
  cv::distanceTransform(coverage < 128, outside, cv::DIST_L2, cv::DIST_MASK_5);
  const auto farthest = static_cast<float>(coverage.rows + coverage.cols);
  for (int y = 0; y < coverage.rows; ++y) {
    for (int x = 0; x < coverage.cols; ++x) {
      const float whole = std::min(inside(y, x) + outside(y, x), farthest);
      // Beside the edge, coverage says where in the pixel it runs.
      inside(y, x) = whole <= 1 ? static_cast<float>(coverage(y, x)) / 255 - 0.5F
                                : std::copysign(whole - 0.5F, static_cast<float>(coverage(y, x) - 128));
    }
  }
  return inside;
}

cv::Mat1f depth_within(const Mask& mask) {
  Mask padded;
  cv::copyMakeBorder(mask, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  return distance_from(padded == 0)(cv::Rect({1, 1}, mask.size()));
}

cv::Mat1f distance_from(const Mask& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask == 0, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

Mask swollen(const Mask& mask, float reach) {
  if (reach < 0) return depth_within(mask) > -reach;
  return distance_from(mask) <= reach;
}

cv::Mat1f poisson_bulge(const cv::Mat1f& distance, const Mask& open) {
  struct Unknown {
    int index;
    float inverse_diagonal;
  };
  const int stride = distance.cols;
  cv::Mat1f bulge(distance.size(), 0.0F);
  double deepest = 0;
  cv::minMaxLoc(distance, nullptr, &deepest);
  const auto radius = static_cast<float>(deepest);
  std::array<std::vector<Unknown>, 2> chequers;
  for (int y = 1; y + 1 < distance.rows; ++y) {
    for (int x = 1; x + 1 < distance.cols; ++x) {
      const float here = distance(y, x);
      if (here <= 0) continue;
      // A neighbour outside stands for the edge, which is nearer than a whole pixel.
      float diagonal = 0;
      for (const cv::Point next : {cv::Point(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        const float run_on = radius * static_cast<float>(open(next)) / 255;
        diagonal += distance(next) > 0 ? 1 : 1 / (std::max(here, 1e-3F) / (here - distance(next)) + run_on);
      }
      chequers[(x + y) % 2].push_back({y * stride + x, 1 / diagonal});
      bulge(y, x) = here * (2 * radius - here) / 3;
    }
  }
  // Over-relaxation settles in a number of sweeps that follows the shape's thickness, not its length.
  const float relaxation = 2 / (1 + 2 / (radius + 2));
  const int sweeps = 8 + static_cast<int>(4 * radius);
  float* p = bulge[0];
  for (int sweep = 0; sweep < 2 * sweeps; ++sweep) {
    for (const auto& [i, inverse_diagonal] : chequers[sweep % 2]) {
      p[i] += relaxation * ((1 + p[i - 1] + p[i + 1] + p[i - stride] + p[i + stride]) * inverse_diagonal - p[i]);
    }
  }
  return cv::max(bulge, 0.0F);
}

void spread_colour(Image& image, const Mask& known) {
  std::vector<Pixel> by_label(1);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      if (known(y, x) != 0) by_label.push_back(image(y, x));
    }
  }
  if (by_label.size() == 1) return;
  cv::Mat1f distance;
  cv::Mat1i labels;
  cv::distanceTransform(known == 0, distance, labels, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      if (known(y, x) == 0) image(y, x) = by_label[labels(y, x)];
    }
  }
}

Vec2 inward(const cv::Mat1f& distance, const Vec2& point) {
  const auto rise = [&](const Vec2& step) {
    return bilinear(distance, point + step) - bilinear(distance, point - step);
  };
  return Vec2(rise(Vec2::UnitX()), rise(Vec2::UnitY())).normalized();
}

std::vector<std::vector<Vec2>> outlines(const cv::Mat1f& distance, float spacing) {
  constexpr double kCornerTolerance = 0.9;  // Just over the staircase of a pixel contour.
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(distance > 0, contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::vector<std::vector<Vec2>> found;
  for (const std::vector<cv::Point>& contour : contours) {
    std::vector<cv::Point> corners;
    cv::approxPolyDP(contour, corners, kCornerTolerance, true);
    if (corners.size() < 3) continue;
    std::vector<Vec2>& outline = found.emplace_back();
    for (std::size_t k = 0; k < corners.size(); ++k) {
      const Vec2 from(corners[k].x + 0.5, corners[k].y + 0.5);
      const cv::Point step = corners[(k + 1) % corners.size()] - corners[k];
      const int pieces = std::max(1, static_cast<int>(std::lround(cv::norm(step) / spacing)));
      for (int piece = 0; piece < pieces; ++piece) {
        Vec2 point = from + Vec2(step.x, step.y) * piece / pieces;
        for (int round = 0; round < 3; ++round) point -= bilinear(distance, point) * inward(distance, point);
        outline.push_back(point);
      }
    }
  }
  return found;
}

}  // namespace pegbar::image
