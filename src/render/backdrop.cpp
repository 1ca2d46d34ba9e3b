#include "render/backdrop.hpp"

#include <cstring>

#include "core/math.hpp"

namespace pegbar::render {
namespace {

/// A pale blue-grey: dark enough to show a white character, and quiet beside any palette. It lightens toward the
/// floor by the same in each channel, since a change of hue this gentle would break into bands in a video.
constexpr std::array<int, 3> kTop{211, 220, 227};
constexpr float kLightening = 24;

Pixel studio_colour(float down) {
  const int lift = cvRound(kLightening * smoothstep(-0.3F, 1.1F, down));
  return cv::Vec4i(kTop[0] + lift, kTop[1] + lift, kTop[2] + lift, 255);
}

}  // namespace

Image make_backdrop(cv::Size size, const std::optional<Pixel>& colour) {
  Image canvas(size);
  for (int y = 0; y < size.height; ++y) {
    const Pixel shade = colour.value_or(studio_colour(static_cast<float>(y) / static_cast<float>(size.height)));
    std::uint32_t packed = 0;
    std::memcpy(&packed, shade.val, sizeof packed);
    std::fill_n(canvas.ptr<std::uint32_t>(y), size.width, packed);
  }
  return canvas;
}

}  // namespace pegbar::render
