#pragma once

#include "core/math.hpp"
#include "image/image.hpp"

namespace pegbar::image {

inline Vec4 value_of(const Pixel& pixel) {
  return Eigen::Map<const Eigen::Matrix<uchar, 4, 1>>(pixel.val).cast<float>();
}

inline float value_of(float value) {
  return value;
}

inline Pixel pixel_of(const Vec4& colour) {
  return {cv::saturate_cast<uchar>(colour[0]), cv::saturate_cast<uchar>(colour[1]), cv::saturate_cast<uchar>(colour[2]),
          cv::saturate_cast<uchar>(colour[3])};
}

/// The largest difference in red, green or blue.
inline float colour_gap(const Vec4& a, const Vec4& b) {
  return (a - b).head<3>().cwiseAbs().maxCoeff();
}

inline float colour_gap(const Pixel& a, const Pixel& b) {
  return static_cast<float>(std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])}));
}

/// Within 0 and `last`, even for a NaN.
inline float clamped_to(int last, float place) {
  return std::min(std::max(0.0F, place), static_cast<float>(last));
}

/// The pixel that holds `point`, or the nearest one. The first pixel's centre is at (0.5, 0.5).
template <class Element>
const Element& nearest(const cv::Mat_<Element>& image, const Vec2& point) {
  return image(static_cast<int>(clamped_to(image.rows - 1, point.y())),
               static_cast<int>(clamped_to(image.cols - 1, point.x())));
}

/// Interpolated between the four pixels around `point`; the edge repeats.
template <class Element>
[[gnu::always_inline]] inline auto bilinear(const cv::Mat_<Element>& image, const Vec2& point)
    -> decltype(value_of(Element())) {
  const float x = clamped_to(image.cols - 1, point.x() - 0.5F);
  const float y = clamped_to(image.rows - 1, point.y() - 0.5F);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, image.cols - 1);
  const float across = x - static_cast<float>(left);
  const float down = y - static_cast<float>(top);
  const Element* upper = image[top];
  const Element* lower = image[std::min(top + 1, image.rows - 1)];
  return (1 - down) * ((1 - across) * value_of(upper[left]) + across * value_of(upper[right])) +
         down * ((1 - across) * value_of(lower[left]) + across * value_of(lower[right]));
}

}  // namespace pegbar::image
