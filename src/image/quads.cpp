#include "image/quads.hpp"

namespace pegbar::image {

cv::Mat4b quads_of(const Mask& picture) {
  Mask wrapped;
  cv::copyMakeBorder(picture, wrapped, 0, 1, 0, 1, cv::BORDER_WRAP | cv::BORDER_ISOLATED);
  const auto from = [&](int x, int y) -> cv::Mat { return wrapped({{x, y}, picture.size()}); };
  cv::Mat4b quads;
  cv::merge(std::vector{from(0, 0), from(1, 0), from(0, 1), from(1, 1)}, quads);
  return quads;
}

}  // namespace pegbar::image
